// The pods that a Workload describes, and what its admission adds to them. No I/O.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "absl/status/statusor.h"
#include "operator/base/json.h"

namespace spark_operator::controllers {

struct PodSets {
  Json list = Json::array();  // A Workload's spec.podSets.
  std::string unsupported;    // As "FIELD: problem", if the number of pods varies.

  // Keeps only what decides where the pods can run, so that no variable or argument is copied to the Workload.
  void Add(std::string_view role, int64_t count, const Json& pod_template);
};

int64_t CountPods(const Json& pod_sets);

// These two cover the counts and requests. The second also covers where the pods may run.
std::string SizeDigest(const Json& pod_sets);
std::string PodSetsDigest(const Json& pod_sets);

// The first that a template names, or the empty string.
std::string PriorityClassOf(const Json& pod_sets);

// The names of the ResourceFlavors in a Workload's status.
std::vector<std::string> AssignedFlavors(const Json& status);

// By role, what the flavors and the admission checks add to the pods, as spark/pod_additions.h describes it. Fails if
// one of them contradicts the pods or another.
absl::StatusOr<Json> PlacementOf(const Json& workload, const std::map<std::string, Json>& flavors);

}  // namespace spark_operator::controllers
