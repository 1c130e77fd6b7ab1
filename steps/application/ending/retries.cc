#include "steps/application/ending/retries.h"

#include <algorithm>

#include "steps/application/ending/restart.h"
#include "steps/application/sizing/shrunken.h"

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
  if (UsesSizingRetry(status)) return FinalBecause::kNotFinal;
  if (UsesDisruptionRetry(app, status) && DisruptionsSoFar(app, status) >= *app.retry.disruptions)
    return FinalBecause::kDisruptionRetriesSpent;
  const std::optional<int64_t> code = status.retries.exit_code;
  if (code && std::ranges::contains(app.retry.final_exit_codes, *code)) return FinalBecause::kExitCodeIsListed;
  return FinalBecause::kNotFinal;
}

Retries NextRetries(const Application& app, const Status& status) {
  Retries next = {.disruptions = DisruptionsSoFar(app, status),
                  .raises = status.retries.raises,
                  .written_size_attempt = status.retries.written_size_attempt};
  if (UsesDisruptionRetry(app, status)) ++next.disruptions;
  if (UsesSizingRetry(status)) {
    next.written_size_attempt = status.attempt.id + 1;
  } else if (app.retry.raises_memory && IsFailure(status.current().state)) {
    const OutOfMemoryRoles lack = OutOfMemoryOf(status);
    if (lack.driver) ++next.raises.driver;
    if (lack.executors) ++next.raises.executors;
  }
  return next;
}

}  // namespace spark_operator::steps
