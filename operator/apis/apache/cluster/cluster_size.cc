// What a master or a worker takes of its node where its template requests nothing.

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "operator/apis/apache/cluster/cluster.h"
#include "operator/spark/resources.h"

namespace spark_operator::apis {
namespace {

const std::string& VariableOf(const Json& container, std::string_view name) {
  return Text(At(FindItem(At(container, "env"), "name", name), "value"));
}

std::string DaemonCores(const Json& container, bool is_worker) {
  int cores = 0;
  const bool is_given = is_worker && absl::SimpleAtoi(VariableOf(container, "SPARK_WORKER_CORES"), &cores) && cores > 0;
  return absl::StrCat(is_given ? cores : 1);
}

// The daemon's heap with Spark's usual overhead, and what a worker hands out to executors.
std::string DaemonMemory(const Json& container, bool is_worker) {
  const int64_t heap = spark::MebibytesOf(VariableOf(container, "SPARK_DAEMON_MEMORY")).value_or(1024);
  const int64_t offered = is_worker ? spark::MebibytesOf(VariableOf(container, "SPARK_WORKER_MEMORY")).value_or(0) : 0;
  return absl::StrCat(heap + std::max<int64_t>(heap / 10, 384) + offered, "Mi");
}

}  // namespace

Json SizedTemplate(const Json& stateful_set) {
  const std::string& role = Text(At(stateful_set, "metadata", "labels", kRoleLabel));
  Json pod = At(stateful_set, "spec", "template");
  for (Json& container : pod["spec"]["containers"]) {
    if (At(container, "name") != role) continue;
    for (const auto& [name, usual] : {std::pair("cpu", DaemonCores(container, role == "worker")),
                                      std::pair("memory", DaemonMemory(container, role == "worker"))}) {
      const Json limit = At(container, "resources", "limits", name);
      Json& request = container["resources"]["requests"][name];
      if (request.is_null()) request = limit.is_null() ? Json(usual) : limit;
    }
  }
  return pod;
}

}  // namespace spark_operator::apis
