#include "steps/application/live/logs.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "observers/log/explain.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

// A driver usually has its executors' pods well within the first. With the second, a refusal shows within a minute.
constexpr absl::Duration kUsualExecutorsDelay = absl::Seconds(30);
constexpr absl::Duration kLookForRefusalEvery = absl::Seconds(45);

// Spark only logs a refusal and tries again, so nothing but the driver's log tells of it.
absl::Time NextRefusalRead(const Snapshot& in) {
  if (!in.settings.reads_causes || !in.short_of_executors_since) return absl::InfiniteFuture();
  const absl::Time first = *in.short_of_executors_since + kUsualExecutorsDelay;
  if (!in.refusal_reading) return first;
  const int doublings = std::min(in.refusal_reading->failures, 6);
  return std::max(first, in.refusal_reading->read_at + kLookForRefusalEvery * (1 << doublings));
}

// The kubelet still has the log of Spark's container.
bool HasLog(const observers::Pod& pod) {
  if (pod.spark() == nullptr || (pod.deletion && pod.deletion->without_grace)) return false;
  return pod.spark()->exit || pod.phase == observers::Pod::Phase::kRunning;
}

bool HasFailed(const std::optional<Driver>& driver) {
  const std::optional<observers::Ending> ending = driver ? observers::DriverEnding(driver->pod) : std::nullopt;
  return ending && ending->kind == observers::Ending::Kind::kFailed;
}

}  // namespace

StepResult ExecutorLogStep(const Snapshot& in) {
  const bool is_wanted = in.settings.reads_causes || in.settings.keeps_logs;
  if (!is_wanted || in.executor_log || in.failed_executors.empty()) return Proceed{};
  const FailedExecutor& first =
      *std::ranges::min_element(in.failed_executors, {}, [](const auto& each) { return std::tie(each.at, each.id); });
  // A pod that has outlived an earlier process is not about to go, so its log is read only if it is needed.
  const bool is_inherited = in.inherited_at != absl::InfinitePast() && first.at <= in.inherited_at;
  if (is_inherited && !HasFailed(in.driver)) return Proceed{};
  return request::ReadExecutorLog{first.id, first.pod, first.container};
}

void ExplainFailedExecutor(Snapshot& in) {
  if (!in.settings.reads_causes || !in.executor_log) return;
  const auto failed = std::ranges::find(in.failed_executors, in.executor_log->id, &FailedExecutor::id);
  // After a kill, the last exception is an earlier task's.
  if (failed == in.failed_executors.end() ||
      (failed->cause.reason != Reason::kError && failed->cause.reason != Reason::kOutOfMemory))
    return;
  if (const std::string& exception = in.executor_log->last_exception; !exception.empty()) {
    failed->cause.message =
        absl::StrCat(absl::StripSuffix(failed->cause.message, "."), ". Its last exception: ", exception);
  }
}

StepResult RefusalStep(const Snapshot& in) {
  return in.now >= NextRefusalRead(in) ? StepResult(request::LookForRefusal{}) : Proceed{};
}

Wait WithExecutorRefusal(const Snapshot& in, Wait wait) {
  if (!in.settings.reads_causes || !in.short_of_executors_since) return wait;
  if (const absl::Time next = NextRefusalRead(in); next > in.now) wait.until = std::min(wait.until, next);
  if (wait.cause) return wait;
  if (in.refusal_reading && in.refusal_reading->failures == 0) {
    if (!in.refusal_reading->words.empty()) wait.cause = observers::ExecutorsRefusedCause(in.refusal_reading->words);
  } else if (in.status.waiting && in.status.waiting->cause.reason == Reason::kExecutorsRefused) {
    wait.cause = in.status.waiting->cause;  // What was read before stands until the log can be read again.
  }
  return wait;
}

StepResult KeepLogsStep(const Snapshot& in) {
  // The finalizer comes off only after this step, so a settled application is not read again.
  const bool is_due = IsFailure(in.status.current().state) && in.driver && in.driver->has_finalizer && !in.logs_kept;
  if (!in.settings.keeps_logs || !is_due) return Proceed{};
  if (!in.driver_log && HasLog(in.driver->pod)) return request::ReadDriverLog{};
  return request::KeepLogs{};
}

}  // namespace spark_operator::steps
