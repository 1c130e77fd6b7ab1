// A Workload's priority, found as Kueue finds it for the jobs that it knows.
#pragma once

#include <string>

#include "operator/kube/client.h"

namespace spark_operator::controllers {

// The fields `priority` and `priorityClassRef` of its spec, which are null where there is no class. The first of these
// counts: the WorkloadPriorityClass, the pods' PriorityClass, and the cluster's default. Either name may be empty.
Task<absl::StatusOr<Json>> ReadPriority(kube::Client* client, std::string workload_class, std::string pod_class);

}  // namespace spark_operator::controllers
