#include "steps/application/ending/retries.h"

#include <algorithm>

#include "steps/application/ending/restart.h"

namespace spark_operator::steps {
namespace {

int64_t DisruptionsSoFar(const Application& app, const Status& status) {
  return ClearsCounters(app.restart, status) ? 0 : status.retries.disruptions;
}

}  // namespace

bool UsesDisruptionRetry(const Application& app, const Status& status) {
  return app.retry.disruptions && status.retries.was_disrupted && IsFailure(status.current().state);
}

FinalBecause WhyFinal(const Application& app, const Status& status) {
  if (UsesDisruptionRetry(app, status) && DisruptionsSoFar(app, status) >= *app.retry.disruptions)
    return FinalBecause::kDisruptionRetriesSpent;
  const std::optional<int64_t> code = status.retries.exit_code;
  if (code && std::ranges::contains(app.retry.final_exit_codes, *code)) return FinalBecause::kExitCodeIsListed;
  return FinalBecause::kNotFinal;
}

Retries NextRetries(const Application& app, const Status& status) {
  const Entry& ending = status.current();
  Retries next = {.disruptions = DisruptionsSoFar(app, status), .raises = status.retries.raises};
  if (UsesDisruptionRetry(app, status)) ++next.disruptions;
  if (!app.retry.raises_memory || !IsFailure(ending.state)) return next;
  // An exit code is recorded only for Spark's own container, which is the only one that can get more memory.
  const bool was_killed = status.retries.exit_code && ending.cause.reason == Reason::kOOMKilled;
  if (was_killed || status.retries.full_heap == observers::FullHeap::kDriver) ++next.raises.driver;
  if (status.executor_failures.out_of_memory > 0 || status.retries.full_heap == observers::FullHeap::kExecutor)
    ++next.raises.executors;
  return next;
}

}  // namespace spark_operator::steps
