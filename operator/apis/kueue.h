// Kueue's labels, and what it cannot admit.
#pragma once

#include "operator/base/json.h"

namespace spark_operator::apis {

inline constexpr const char* kKueueQueueLabel = "kueue.x-k8s.io/queue-name";
inline constexpr const char* kKueuePriorityLabel = "kueue.x-k8s.io/priority-class";

inline bool NamesKueueQueue(const StringMap& labels) { return !Lookup(labels, kKueueQueueLabel).empty(); }

// With Kueue turned on these are failures. A check that knows nothing of the operator gives them as warnings.
inline constexpr const char* kVaryingExecutors =
    "spec.sparkConf[spark.dynamicAllocation.enabled]: Kueue admits a fixed number of executors; set "
    "spark.executor.instances, or remove the queue's label";
inline constexpr const char* kVaryingWorkers =
    "spec.clusterTolerations.instanceConfig.maxWorkers: Kueue admits a fixed number of workers; make it equal to "
    "minWorkers, or remove the queue's label";

}  // namespace spark_operator::apis
