// Making sure that a resource owns an object. Every controller creates its objects through this, except driver pods,
// whose creation the steps read back themselves.
#pragma once

#include <string>
#include <vector>

#include "operator/base/status.h"
#include "operator/controllers/framework/refusal.h"
#include "operator/kube/api_error.h"
#include "operator/kube/store.h"

namespace spark_operator::controllers {

struct Owner {
  kube::Resource resource;
  kube::ObjectMeta meta;
};

// For just before an adoption. If the cache is behind and the owner has gone, the garbage collector would delete what
// is given to it.
Task<absl::Status> ConfirmOwner(kube::Client* client, Owner owner);

struct EnsureOptions {
  // What to make of an object that the owner has, but that is being deleted.
  enum class IfTerminating { kWaitForName, kAccept };

  IfTerminating if_terminating = IfTerminating::kWaitForName;
  std::vector<std::string>* warnings = nullptr;  // Receives the API server's.
};

template <typename View>
struct Ensured {
  std::shared_ptr<const View> object;  // Never null.
  bool was_created = false;
};

// Creates `object` with a reference to its owner, or finds the one that an earlier try created. One that came back
// from a backup gets its owner again. An object of that name that is someone else's is left alone, and gives NameTaken.
// The store's decoder must fill in `owner_uid` and `may_be_adopted`.
template <typename View>
Task<absl::StatusOr<Ensured<View>>> EnsureOwned(kube::Store<View>* store, Owner owner, Json object,
                                                EnsureOptions options) {
  const kube::ObjectMeta meta = kube::ReadMeta(object);
  std::shared_ptr<const View> found = store->Get(meta.key());
  Json label_patch;
  label_patch["metadata"]["labels"] = At(object, "metadata", "labels");
  if (!found) {
    object["metadata"]["ownerReferences"].push_back(kube::OwnerReference(owner.resource, owner.meta));
    const auto created = co_await store->Create(std::move(object), options.warnings);
    if (created.ok() && *created) {
      if ((*created)->owner_uid != owner.meta.uid) co_return kube::Undone(store->resource(), meta.name, "the owner");
      co_return Ensured<View>{*created, true};
    }
    // Admission runs before the name is checked, so a full quota also refuses an object that exists.
    if (!kube::IsNameTaken(created.status()) && !kube::IsQuotaShortage(created.status()))
      CO_RETURN_IF_ERROR(created.status());
    found = (co_await store->Read(meta.ns, meta.name)).value_or(nullptr);
    if (!found) CO_RETURN_IF_ERROR(created.status());
  }
  if (found && found->may_be_adopted) {
    CO_RETURN_IF_ERROR(co_await ConfirmOwner(store->client(), owner));
    CO_ASSIGN_OR_RETURN(found, co_await store->Patch(found, kube::OwnerPatch(owner.resource, owner.meta)));
  }
  if (!found || found->owner_uid != owner.meta.uid ||
      (found->meta.deletion_time && options.if_terminating == EnsureOptions::IfTerminating::kWaitForName)) {
    co_return NameTaken(store->resource().kind, meta.name);
  }
  // If it is not in the cache now, it has lost the label that the watch selects by.
  if (!store->Get(meta.key())) CO_RETURN_IF_ERROR((co_await store->Patch(found, std::move(label_patch))).status());
  co_return Ensured<View>{found};
}

}  // namespace spark_operator::controllers
