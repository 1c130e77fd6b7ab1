// Creating and deleting the objects that go with a driver. Only what the application owns is ever touched.
#pragma once

#include <string>
#include <vector>

#include "operator/kube/client.h"
#include "operator/pods/annotations.h"

namespace spark_operator::controllers {

// Creates `object`, which carries its owner and marks. One left by an earlier try is kept if it was built
// from the same spec, and replaced otherwise. Fails with kAlreadyExists if the name is someone else's.
Task<absl::StatusOr<Companion>> EnsureCompanion(kube::Client* client, std::string owner_uid, Json object,
                                                std::vector<std::string>* warnings);

// Succeeds if it is already gone, or turns out not to be the owner's.
Task<absl::Status> DeleteCompanion(kube::Client* client, kube::ObjectMeta owner, Companion companion);

Companion CompanionFor(const Json& object);

absl::Status NameTaken(std::string_view kind, std::string_view name);

}  // namespace spark_operator::controllers
