#include "operator/controllers/framework/status_recorder.h"

#include <algorithm>
#include <tuple>

#include "operator/controllers/framework/refusal.h"

namespace spark_operator::controllers {

// Sending the patch again is safe, because it applies to one version only.
Task<absl::Status> PatchStatus(ResourceStore* resources, ResourcePtr resource, const Json* stored, const Json* wanted,
                               absl::Duration first_retry) {
  constexpr int kMaxTries = 3;
  for (int tries = 1;; ++tries) {
    Json patch;
    patch["status"] = MergePatchBetween(*stored, *wanted);
    const absl::Status written = (co_await resources->Patch(resource, std::move(patch), "/status")).status();
    if (written.ok() || !kube::IsTransient(written) || tries == kMaxTries)
      co_return WithEventReason(written, "StatusUpdateFailed");
    co_await Sleep(first_retry * tries);
  }
}

bool ChangesAKeptValue(const Json& stored, const Json& wanted) {
  return std::ranges::any_of(Json::diff(stored, wanted), [](const Json& change) { return change["op"] == "replace"; });
}

bool IsSameWrite(const steps::Status& a, const steps::Status& b) {
  if (a.history.empty() || b.history.empty()) return false;
  const auto identity = [](const steps::Status& status) {
    return std::tie(status.attempt.id, status.current().key, status.current().state, status.current().at);
  };
  const auto wait = [](const steps::Status& status) { return status.waiting ? status.waiting->cause.message : ""; };
  return identity(a) == identity(b) && wait(a) == wait(b);
}

}  // namespace spark_operator::controllers
