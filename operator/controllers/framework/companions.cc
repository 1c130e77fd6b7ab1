#include "operator/controllers/framework/companions.h"

#include <nlohmann/json.hpp>

#include "operator/base/status.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {
namespace {

bool BuiltAlike(const Json& a, const Json& b) {
  return std::ranges::all_of(std::array{kAttemptAnnotation, kGenerationAnnotation}, [&](const char* mark) {
    return At(a, "metadata", "annotations", mark) == At(b, "metadata", "annotations", mark);
  });
}

// A cluster may lack the kind, or the operator the rights to it, and run everything else.
bool IsOptional(const Companion& companion) { return companion.resource->api_version != "v1"; }

// What cannot even be read was never created, and must not hold up the end of its application.
bool IsOutOfReach(const Companion& companion, const absl::Status& error) {
  return kube::IsMissing(error) ||
         (IsOptional(companion) && (kube::IsNotServed(error) || kube::HttpCode(error) == 403));
}

}  // namespace

Companion CompanionFor(const Json& object) {
  return {CompanionResource(Text(At(object, "apiVersion")), Text(At(object, "kind"))),
          Text(At(object, "metadata", "name")), Text(At(object, "metadata", "uid"))};
}

absl::Status NameTaken(std::string_view kind, std::string_view name) {
  return absl::AlreadyExistsError(
      absl::StrCat(kind, " ", name, " already exists and belongs to something else; waiting for it to go"));
}

Task<absl::StatusOr<Companion>> EnsureCompanion(kube::Client* client, std::string owner_uid, Json object,
                                                std::vector<std::string>* warnings) {
  Companion companion = CompanionFor(object);
  const kube::Resource& resource = *companion.resource;
  const std::string ns = Text(At(object, "metadata", "namespace"));
  static const JsonFields bulk = {{"data"},
                                  {"metadata", {{"annotations"}, {"labels"}, {"managedFields"}, {"ownerReferences"}}},
                                  {"spec", {{"ports"}, {"selector"}}}};
  const kube::DecodeOptions identity = {&bulk};
  absl::StatusOr<Json> stored = co_await client->Create(resource.Path(ns), object, warnings, &identity);
  if (kube::IsNotServed(stored.status())) co_return kube::NotServed(resource);
  // Admission comes before the check of the name, so a full quota also refuses what we already have.
  if (kube::IsNameTaken(stored.status()) || kube::IsQuotaShortage(stored.status())) {
    const absl::StatusOr<Json> existing = co_await client->Get(resource.Path(ns, companion.name));
    if (!existing.ok()) co_return stored.status();
    const kube::ObjectMeta meta = kube::ReadMeta(*existing);
    if (!kube::IsOwnedBy(*existing, owner_uid) || meta.deletion_time)
      co_return NameTaken(resource.kind, companion.name);
    stored = existing;
    if (!BuiltAlike(*existing, object)) {
      CO_RETURN_IF_ERROR((co_await client->Delete(resource.Path(ns, companion.name), meta.uid)).status());
      stored = co_await client->Create(resource.Path(ns), object, warnings);
    }
  }
  CO_RETURN_IF_ERROR(stored.status());
  companion.uid = Text(At(*stored, "metadata", "uid"));
  companion.cluster_ip = Text(At(*stored, "spec", "clusterIP"));
  co_return companion;
}

Task<absl::Status> DeleteCompanion(kube::Client* client, kube::ObjectMeta owner, Companion companion) {
  const std::string path = companion.resource->Path(owner.ns, companion.name);
  if (companion.uid.empty()) {
    const absl::StatusOr<Json> existing = co_await client->Get(path);
    if (!existing.ok()) co_return IsOutOfReach(companion, existing.status()) ? absl::OkStatus() : existing.status();
    if (!kube::IsOwnedBy(*existing, owner.uid)) co_return absl::OkStatus();
    companion.uid = Text(At(*existing, "metadata", "uid"));
  }
  const absl::Status deleted =
      (co_await client->Delete(path, companion.uid, /*without_grace=*/false, kube::MetadataOnly())).status();
  const bool gone =
      kube::IsMissing(deleted) || kube::IsConflict(deleted) || (IsOptional(companion) && kube::IsNotServed(deleted));
  co_return gone ? absl::OkStatus() : deleted;
}

}  // namespace spark_operator::controllers
