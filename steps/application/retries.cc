#include "steps/application/retries.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "observers/diagnosis.h"
#include "steps/application/restart.h"

namespace spark_operator::steps {
namespace {

int64_t DisruptionsSoFar(const Application& app, const Status& status) {
  return ClearsCounters(app.restart, status) ? 0 : status.retries.disruptions;
}

}  // namespace

bool DrawsOnDisruptions(const Application& app, const Status& status) {
  return app.retry.disruptions && status.retries.was_disrupted && IsFailure(status.current().state);
}

std::string WhyFinal(const Application& app, const Status& status) {
  if (DrawsOnDisruptions(app, status) && DisruptionsSoFar(app, status) >= *app.retry.disruptions)
    return absl::StrCat("No retry for a disruption is left of ", *app.retry.disruptions, ".");
  const std::optional<int64_t> code = status.retries.exit_code;
  if (code && std::ranges::contains(app.retry.final_exit_codes, *code)) return "That exit code is listed as final.";
  return "";
}

Retries NextRetries(const Application& app, const Status& status) {
  const Entry& ending = status.current();
  Retries next = {.disruptions = DisruptionsSoFar(app, status), .raises = status.retries.raises};
  if (DrawsOnDisruptions(app, status)) ++next.disruptions;
  if (!app.retry.raises_memory || !IsFailure(ending.state)) return next;
  // Only Spark's own container has a code on record, and more memory would not reach any other.
  if (status.retries.exit_code && ending.cause.reason == observers::kOutOfMemory) ++next.raises.driver;
  if (status.executor_failures.out_of_memory > 0) ++next.raises.executors;
  return next;
}

}  // namespace spark_operator::steps
