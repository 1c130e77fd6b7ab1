#include "operator/apis/apache/cluster/spec.h"

namespace spark_operator::apis {

void WorkerCountsSpec::Read(SpecReader& in) {
  in("initWorkers", init_workers);
  in("minWorkers", min_workers);
  in("maxWorkers", max_workers);
}

void ClusterTolerationsSpec::Read(SpecReader& in) { in("instanceConfig", instance_config); }

void ClusterRoleSpec::Read(SpecReader& in) {
  stateful_set.Read(in);
  service.Read(in);
}

void WorkerSpec::Read(SpecReader& in) {
  ClusterRoleSpec::Read(in);
  autoscaler.Read(in);
}

void ClusterSpec::Read(SpecReader& in) {
  ReadCommon(in);
  in("suspend", suspend);
  in("clusterTolerations", cluster_tolerations);
  in("masterSpec", master_spec);
  in("workerSpec", worker_spec);
}

ClusterSpec DecodeClusterSpec(const Json& spec) { return SpecReader::Decode<ClusterSpec>(spec); }

}  // namespace spark_operator::apis
