// Companions are the objects that go with a pod, such as its ConfigMaps and its Service. They are not watched: the pod
// lists them in an annotation. Only what the resource owns is ever touched.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "operator/controllers/framework/ensure_owned.h"

namespace spark_operator::controllers {

struct Companion {
  const kube::Resource* resource;
  std::string name;
  std::string uid;         // Empty if not known.
  std::string cluster_ip;  // A Service's, as this process saw it.
};

Companion CompanionFor(const Json& object);

// The companion is the executors' NetworkPolicy, and RBAC forbids the request. A job runs without that policy.
bool LacksRightToPolicy(const Companion& companion, const absl::Status& error);

// The annotation: KIND/NAME/UID, joined by commas. Entries of any other form are skipped. Whoever may edit the pod may
// edit this too, so parsing drops the uids: each object's owner must be checked.
std::string FormatCompanions(const std::vector<Companion>& companions);
std::vector<Companion> ParseCompanions(std::string_view text);

// Notes on an object the attempt, and the generation of its owner's spec, that it was built for.
void AnnotateAttempt(const kube::ObjectMeta& owner, int64_t attempt, Json& object);

// As EnsureOwned, for an annotated object. One from an earlier try is replaced if it was built for something else.
Task<absl::StatusOr<Companion>> EnsureCompanion(kube::Client* client, Owner owner, Json object,
                                                std::vector<std::string>* warnings);

// Gives their owner back to the companions and budgets that came from a backup, and that the selector matches.
Task<absl::Status> TakeBackCompanions(kube::Client* client, Owner owner, std::string label_selector);

// Succeeds if it is already gone, or turns out not to be the owner's. That is checked unless `companion` has a uid.
Task<absl::Status> DeleteCompanion(kube::Client* client, kube::ObjectMeta owner, Companion companion);

}  // namespace spark_operator::controllers
