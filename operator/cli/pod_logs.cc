#include "operator/cli/pod_logs.h"

#include "operator/async/host.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/cli/find.h"
#include "operator/cli/output.h"
#include "operator/pods/log_tail.h"

namespace spark_operator::cli {

Task<absl::StatusOr<StringMap>> ReadKeptLogs(Session* session, const SparkResource* application) {
  StringMap logs;
  const std::function<void(const Json&)> add = [&](const Json& map) {
    if (kube::IsOwnedBy(map, application->run.uid)) logs.merge(TextMap(At(map, "data")));
  };
  const kube::Collection labelled = {
      kube::kConfigMaps, application->run.ns,
      absl::StrCat(pods::kKeptLogsLabel, ",", application->kind->pod_label, "=", AsLabelValue(application->run.name))};
  CO_RETURN_IF_ERROR(co_await session->client->ListAll(labelled, add));
  co_return logs;
}

void LogFollower::Start(const Executor& executor) { Spawn(executor, Run(shared_from_this())); }

Task<void> LogFollower::Run(std::shared_ptr<LogFollower> self) {
  for (bool is_last_look = false; !is_last_look;) {
    is_last_look = self->has_ended_;
    co_await self->ShowNewDriver();
    if (!self->has_ended_) co_await Sleep(absl::Seconds(1));
  }
  self->is_done_ = true;
}

Task<void> LogFollower::ShowNewDriver() {
  SparkResource seen = application_;
  if (!(co_await FindPods(session_, &seen)).ok() || !seen.run.driver) co_return;
  const report::Pod& pod = *seen.run.driver;
  if (pod.log_container.empty() || shown_attempts_.contains(pod.attempt)) co_return;
  const kube::LogQuery query = {.ns = seen.run.ns, .pod = pod.name, .container = pod.log_container, .follows = true};
  const std::function<absl::Status(std::string_view)> copy = [&](std::string_view data) {
    shown_attempts_.insert(pod.attempt);
    *out_ << data << std::flush;
    return absl::OkStatus();
  };
  const absl::Status read = co_await session_->client->ReadLog(query, kForever, copy);
  // One that could not even be opened is tried again.
  if (!read.ok() && shown_attempts_.contains(pod.attempt))
    PrintNote(absl::StrCat("warning: the log broke off: ", read.message()));
}

Task<void> LogFollower::Finish(SparkResource ended) {
  // A stream from a lost node never ends.
  const absl::Time deadline = SteadyNow() + absl::Seconds(15);
  has_ended_ = true;
  while (!is_done_ && SteadyNow() < deadline) co_await Sleep(absl::Milliseconds(20));
  if (shown_attempts_.contains(ended.run.attempts)) co_return;
  const absl::StatusOr<StringMap> kept = co_await ReadKeptLogs(session_, &ended);
  if (kept.ok()) *out_ << Lookup(*kept, pods::KeptLogKey(ended.run.attempts, "")) << std::flush;
}

}  // namespace spark_operator::cli
