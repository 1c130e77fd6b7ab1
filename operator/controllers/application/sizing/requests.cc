// Performs the requests that are about a sizing history. Neither fails, since a job can do without one.

#include "operator/controllers/application/reconcile.h"

namespace spark_operator::controllers {
namespace {

steps::HistoryReading ReadingOf(absl::StatusOr<steps::SizingHistory> history) {
  return history.ok() ? steps::HistoryReading{*std::move(history)}
                      : steps::HistoryReading{{}, RefusalOf(history.status())};
}

}  // namespace

Task<absl::Status> ApplicationReconcile::Perform(steps::request::ReadHistory request) {
  snapshot_.history_before_launch = ReadingOf(co_await context_.histories.Read(ns_, std::move(request.key)));
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(steps::request::RecordRun request) {
  request.run.application = application_->meta.name;
  request.run.uid = application_->meta.uid;
  snapshot_.history_with_run =
      ReadingOf(co_await context_.histories.Record(ns_, std::move(request.terms), std::move(request.run)));
  if (snapshot_.history_with_run->refusal) ++Memory().failed_recordings;
  co_return absl::OkStatus();
}

}  // namespace spark_operator::controllers
