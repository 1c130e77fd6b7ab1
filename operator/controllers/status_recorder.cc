#include "operator/controllers/status_recorder.h"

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

bool SameEntry(const steps::Entry& a, const steps::Entry& b) { return a.key == b.key && a.at == b.at; }

}  // namespace

Task<absl::StatusOr<bool>> StatusRecorder::Record(ResourcePtr resource, steps::Status status, Encoder encode) {
  const Json stored = ParseJson(resource->status).value_or(Json());
  const Json wanted = encode(status, stored);
  if (wanted.is_null()) co_return false;
  Json patch;
  patch["status"] = MergePatchBetween(stored, wanted);
  const steps::Status before = decode_(stored);

  const absl::StatusOr<kube::ObjectPtr> written = co_await Write(resource, std::move(patch));
  if (kube::IsConflict(written.status())) {
    // The conflict may be with our own earlier try, whose reply was lost.
    CO_ASSIGN_OR_RETURN(const kube::ObjectPtr live, co_await resources_->Read(resource->meta.ns, resource->meta.name));
    if (!live || live->meta.uid != resource->meta.uid) co_return written.status();
    const steps::Status found = decode_(ParseJson(static_cast<const ResourceView&>(*live).status).value_or(Json()));
    const bool adds_entry = before.history.empty() || !SameEntry(before.current(), status.current());
    if (!adds_entry || found.history.empty() || !SameEntry(found.current(), status.current()))
      co_return written.status();
  } else if (!written.ok()) {
    co_return written.status();
  } else if (!*written) {
    co_return true;  // The resource is gone, so there is nothing to tell.
  }
  for (const Listener& listener : listeners_) listener(resource->meta, before, status);
  co_return true;
}

// Sending the patch again is safe, because it applies to one version only.
Task<absl::StatusOr<kube::ObjectPtr>> StatusRecorder::Write(ResourcePtr resource, Json patch) {
  for (int tries = 1;; ++tries) {
    absl::StatusOr<kube::ObjectPtr> written = co_await resources_->Patch(resource, patch, "/status");
    if (written.ok() || !IsTransient(written.status()) || tries == kMaxTries) co_return written;
    co_await Sleep(first_retry_ * tries);
  }
}

absl::Time StatusTime() { return absl::FromUnixMicros(absl::ToUnixMicros(absl::Now())); }

}  // namespace spark_operator::controllers
