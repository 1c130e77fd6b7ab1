#include "steps/application/sizing/shrunken.h"

#include <utility>

namespace spark_operator::steps {

const Sizing* SizingOfAttempt(const Status& status) {
  return status.sizing && status.sizing->attempt == status.attempt.id ? &*status.sizing : nullptr;
}

void NoteLaunchedSizing(Status& status, const Sizing* launched) {
  const std::optional<Sizing> chosen = std::exchange(status.sizing, std::nullopt);
  if (launched == nullptr) return;
  status.sizing = {launched->terms, status.attempt.id, launched->applied, launched->raised};
  if (!chosen || chosen->attempt != status.attempt.id || chosen->terms != launched->terms) return;
  status.sizing->recommendation = chosen->recommendation;
  status.sizing->problem = chosen->problem;
}

OutOfMemoryRoles OutOfMemoryOf(const Status& status) {
  using observers::FullHeap;
  const Retries& ending = status.retries;
  // An exit code is recorded only for Spark's own container, which is the only one that can get more memory.
  const bool was_killed = ending.exit_code && status.current().cause.reason == Reason::kOOMKilled;
  OutOfMemoryRoles lack = {was_killed || ending.full_heap == FullHeap::kDriver,
                           status.executor_failures.out_of_memory > 0 || ending.full_heap == FullHeap::kExecutor};
  const Sizing* sizing = SizingOfAttempt(status);
  if (sizing == nullptr) return lack;
  if (status.usage.measured && status.usage.measured->out_of_memory_tasks > 0) lack.executors = true;
  // In local mode the tasks run in the driver.
  if (sizing->terms.written.executor == PodMemory()) return {lack.driver || lack.executors, false};
  return lack;
}

bool UsesSizingRetry(const Status& status) {
  const Sizing* sizing = SizingOfAttempt(status);
  if (sizing == nullptr || status.retries.written_size_attempt) return false;
  if (!IsFailure(status.current().state) || status.retries.was_disrupted) return false;
  const OutOfMemoryRoles lack = OutOfMemoryOf(status);
  const Sizes& written = sizing->terms.written;
  return (lack.driver && sizing->launched().driver.IsBelow(written.driver)) ||
         (lack.executors && sizing->launched().executor.IsBelow(written.executor));
}

}  // namespace spark_operator::steps
