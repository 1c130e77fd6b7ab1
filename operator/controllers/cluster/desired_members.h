// From the objects that a SparkCluster's spec asks for to those that are kept in step with it. No I/O.
#pragma once

#include "operator/apis/apache/cluster/cluster.h"
#include "operator/controllers/framework/owned_view.h"
#include "operator/controllers/kueue/pod_sets.h"

namespace spark_operator::controllers {

PodSets PodSetsOf(const apis::ClusterObjects& cluster);

// `placement` is what Kueue's admission adds to the pods, or null. A StatefulSet carries it in an annotation, so that a
// later change of a flavor restarts no pod.
DesiredObject DesiredMember(const apis::ClusterObjects& cluster, size_t index, const Json& placement);

}  // namespace spark_operator::controllers
