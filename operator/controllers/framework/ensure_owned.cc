#include "operator/controllers/framework/ensure_owned.h"

#include "absl/strings/str_cat.h"

namespace spark_operator::controllers {

Task<absl::Status> ConfirmOwner(kube::Client* client, Owner owner) {
  const absl::StatusOr<Json> live =
      co_await client->Get(owner.resource.Path(owner.meta.ns, owner.meta.name), kube::MetadataOnly());
  if (!kube::IsMissing(live.status())) CO_RETURN_IF_ERROR(live.status());
  const kube::ObjectMeta meta = kube::ReadMeta(live.value_or(Json()));
  if (meta.uid == owner.meta.uid && !meta.deletion_time) co_return absl::OkStatus();
  co_return absl::AbortedError(absl::StrCat(owner.resource.kind, " ", owner.meta.name, " has been deleted"));
}

}  // namespace spark_operator::controllers
