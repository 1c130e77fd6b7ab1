// Performs the requests that are about logs. None of them fails, since a log never holds an application up.

#include "observers/log/root_cause.h"
#include "operator/controllers/application/reconcile.h"
#include "operator/pods/log_tail.h"

namespace spark_operator::controllers {
namespace {

// Together they delay an outcome by less than 5 seconds.
constexpr absl::Duration kDriverLogTimeout = absl::Milliseconds(2500);
constexpr absl::Duration kExecutorLogTimeout = absl::Milliseconds(1500);
// A stack trace that came through Py4J has several hundred lines, and Spark's shutdown follows it.
constexpr int kFailureLogLines = 2000;
// Spark logs a refusal again each second.
constexpr int kRefusalLogLines = 400;
constexpr size_t kKeptExecutorLogBytes = 32 << 10;

}  // namespace

LogReader::Query ApplicationReconcile::DriverLogQuery(int lines) const {
  const observers::Container* spark = driver_->driver->observed.pod.spark();
  return {driver_->meta, spark != nullptr ? spark->name : "", lines, kDriverLogTimeout,
          pods::SecretValues(application_->Spec())};
}

Task<absl::Status> ApplicationReconcile::Perform(steps::request::ReadDriverLog) {
  auto tail = co_await context_.logs.Read(DriverLogQuery(kFailureLogLines));
  Memory().driver_log = std::move(tail);
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(steps::request::ReadExecutorLog request) {
  LogReader::Query query = {{.ns = ns_, .name = request.pod},
                            request.container,
                            kFailureLogLines,
                            kExecutorLogTimeout,
                            pods::SecretValues(application_->Spec())};
  const auto tail = co_await context_.logs.Read(std::move(query));
  Memory().executor_log = {request.id, observers::FindLastException(tail->plain),
                           std::make_shared<std::string>(pods::LastLines(tail->to_keep, kKeptExecutorLogBytes))};
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(steps::request::LookForRefusal) {
  const auto tail = co_await context_.logs.Read(DriverLogQuery(kRefusalLogLines));
  std::optional<steps::RefusalReading>& reading = Memory().refusal_reading;
  const int failures = tail->plain.empty() ? reading.value_or(steps::RefusalReading()).failures + 1 : 0;
  reading = {observers::FindExecutorRefusal(tail->plain), context_.Now(), failures};
  co_return absl::OkStatus();
}

Task<absl::Status> ApplicationReconcile::Perform(steps::request::KeepLogs) {
  const absl::Status kept =
      co_await KeepLogs(context_.client, &context_.dialect->names(), application_->meta, &Memory());
  AttemptMemory& memory = Memory();
  memory.logs_kept = true;
  memory.driver_log.reset();
  if (kept.ok()) co_return absl::OkStatus();
  const std::string message = absl::StrCat("The end of the log cannot be kept: ", kept.message());
  context_.options.common.events->Record(
      context_.applications.resource(), application_->meta,
      steps::RateLimited(steps::WarningEvent("LogNotKept", steps::Shortened(message))));
  co_return absl::OkStatus();
}

}  // namespace spark_operator::controllers
