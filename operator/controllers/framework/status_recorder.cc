#include "operator/controllers/framework/status_recorder.h"

#include <tuple>

#include <nlohmann/json.hpp>

#include "absl/time/clock.h"
#include "operator/base/status.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {
namespace {

constexpr int kMaxTries = 3;

bool InSameEntry(const steps::Status& a, const steps::Status& b) {
  if (a.history.empty() || b.history.empty()) return false;
  const auto identity = [](const steps::Status& status) {
    return std::tie(status.attempt.id, status.current().key, status.current().state, status.current().at);
  };
  return identity(a) == identity(b);
}

Json PatchBetween(const Json& stored, const Json& wanted) {
  Json patch;
  patch["status"] = MergePatchBetween(stored, wanted);
  return patch;
}

// Sending the patch again is safe, because it applies to one version only.
Task<absl::Status> Send(kube::Store* resources, ResourcePtr resource, const Json* stored, const Json* wanted,
                        absl::Duration first_retry) {
  for (int tries = 1;; ++tries) {
    const absl::Status written =
        (co_await resources->Patch(resource, PatchBetween(*stored, *wanted), "/status")).status();
    if (written.ok() || !kube::IsTransient(written) || tries == kMaxTries) co_return written;
    co_await Sleep(first_retry * tries);
  }
}

}  // namespace

Task<absl::Status> WriteStatus(kube::Store* resources, ResourcePtr resource, Json status) {
  const Json stored = resource->Status();
  co_return co_await Send(resources, resource, &stored, &status, kFirstStatusRetry);
}

Task<absl::StatusOr<bool>> StatusRecorder::Record(ResourcePtr resource, steps::Status status, Encoder encode,
                                                  const Json* parsed) {
  const Json own = parsed == nullptr ? resource->Status() : Json();
  const Json& stored = parsed == nullptr ? own : *parsed;
  const Json wanted = encode(status, stored);
  if (wanted.is_null()) co_return false;
  const steps::Status before = decode_(stored);

  const absl::Status written = co_await Send(resources_, resource, &stored, &wanted, first_retry_);
  if (!written.ok() && !kube::IsConflict(written)) co_return written;
  const auto live = std::static_pointer_cast<const ResourceView>(resources_->cache().Get(resource->meta.key()));
  const bool is_gone = !live || live->meta.uid != resource->meta.uid;
  if (!written.ok()) {
    // The conflict may be with our own earlier try, whose reply was lost.
    const steps::Status meant = decode_(wanted);
    if (is_gone || InSameEntry(before, meant) || !InSameEntry(decode_(live->Status()), meant)) co_return written;
  }
  if (is_gone) co_return true;  // There is nothing to tell.
  for (const Listener& listener : listeners_) listener(resource->meta, before, status);
  co_return true;
}

absl::Time StatusTime() { return absl::FromUnixMicros(absl::ToUnixMicros(absl::Now())); }

}  // namespace spark_operator::controllers
