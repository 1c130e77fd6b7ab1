#include "operator/controllers/status_recorder.h"

#include <tuple>

#include <nlohmann/json.hpp>

#include "absl/time/clock.h"
#include "operator/base/status.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {
namespace {

constexpr int kMaxTries = 3;

bool IsTransient(const absl::Status& error) {
  const int code = kube::HttpCode(error);
  return code == 0 || code == 408 || code == 429 || code >= 500;
}

bool InSameEntry(const steps::Status& a, const steps::Status& b) {
  if (a.history.empty() || b.history.empty()) return false;
  const auto identity = [](const steps::Status& status) {
    return std::tie(status.attempt.id, status.current().key, status.current().state, status.current().at);
  };
  return identity(a) == identity(b);
}

}  // namespace

// Sending the patch again is safe, because it applies to one version only.
Task<absl::Status> WriteStatus(kube::Store* resources, ResourcePtr resource, Json status, absl::Duration first_retry) {
  Json patch;
  patch["status"] = MergePatchBetween(ParseJson(resource->status).value_or(Json()), status);
  for (int tries = 1;; ++tries) {
    const absl::Status written = (co_await resources->Patch(resource, patch, "/status")).status();
    if (kube::IsConflict(written))
      CO_RETURN_IF_ERROR((co_await resources->Read(resource->meta.ns, resource->meta.name)).status());
    if (written.ok() || !IsTransient(written) || tries == kMaxTries) co_return written;
    co_await Sleep(first_retry * tries);
  }
}

Task<absl::StatusOr<bool>> StatusRecorder::Record(ResourcePtr resource, steps::Status status, Encoder encode) {
  const Json stored = ParseJson(resource->status).value_or(Json());
  const Json wanted = encode(status, stored);
  if (wanted.is_null()) co_return false;
  const steps::Status before = decode_(stored);

  const absl::Status written = co_await WriteStatus(resources_, resource, wanted, first_retry_);
  if (!written.ok() && !kube::IsConflict(written)) co_return written;
  const auto live = std::static_pointer_cast<const ResourceView>(resources_->cache().Get(resource->meta.key()));
  const bool is_gone = !live || live->meta.uid != resource->meta.uid;
  if (!written.ok()) {
    // The conflict may be with our own earlier try, whose reply was lost.
    const steps::Status meant = decode_(wanted);
    if (is_gone || InSameEntry(before, meant) || !InSameEntry(decode_(ParseJson(live->status).value_or(Json())), meant))
      co_return written;
  }
  if (is_gone) co_return true;  // There is nothing to tell.
  for (const Listener& listener : listeners_) listener(resource->meta, before, status);
  co_return true;
}

absl::Time StatusTime() { return absl::FromUnixMicros(absl::ToUnixMicros(absl::Now())); }

}  // namespace spark_operator::controllers
