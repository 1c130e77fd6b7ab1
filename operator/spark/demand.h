// What a job takes of a cluster when it starts. The queue, quota checks and pod groups all use this one sum.
#pragma once

#include "operator/spark/conf.h"
#include "operator/spark/resources.h"

namespace spark_operator::spark {

// The pods of one role.
struct RoleDemand {
  int64_t count = 0;
  Amounts requests;  // Of one pod.
  Amounts limits;
};

// For `count` pods with this PodSpec, by the scheduler's rules for init containers and sidecars.
RoleDemand DemandOfPods(const Json& pod_spec, int64_t count);

struct JobDemand {
  RoleDemand driver;
  RoleDemand executors;

  Amounts Requests() const;
  // Under the names of a ResourceQuota: cpu, requests.cpu, limits.cpu, pods and so on.
  Amounts QuotaUsage() const;
};

// False if the job runs in its driver, or on a standalone cluster.
bool HasExecutorPods(const Conf& conf);

// How many executors the driver asks for at once. Errors name the field.
absl::StatusOr<int64_t> InitialExecutors(const Conf& conf);

}  // namespace spark_operator::spark
