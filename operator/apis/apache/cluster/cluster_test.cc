#include "operator/apis/apache/cluster/cluster.h"

#include <gmock/gmock.h>

#include "operator/apis/apache/cluster/cluster_role.h"
#include "operator/base/testing/yaml.h"

namespace spark_operator::apis {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

absl::StatusOr<ClusterObjects> Build(int initial, int minimum, int maximum, const std::string& more = "{}") {
  Json spec = Yaml(more);
  spec["clusterTolerations"]["instanceConfig"] = {
      {"initWorkers", initial}, {"minWorkers", minimum}, {"maxWorkers", maximum}};
  return BuildCluster({"ns", "c", "op"}, DecodeClusterSpec(spec));
}

Json Find(const ClusterObjects& cluster, const std::string& kind, const std::string& name) {
  for (const Json& object : cluster.objects) {
    if (object["kind"] == kind && object["metadata"]["name"] == name) return object;
  }
  return nullptr;
}

TEST(Cluster, SizesItsWorkersAutoscalerAndBudget) {
  const struct {
    int initial, minimum, maximum;
    int replicas;
    Json least_autoscaled;
    bool budget;
    size_t warnings;
  } cases[] = {
      {0, 0, 0, 0, nullptr, false, 0}, {3, 1, 1, 3, nullptr, true, 0}, {3, 2, 5, 3, 2, true, 0},
      {0, 0, 5, 1, 1, false, 1},       {1, 2, 2, 2, nullptr, true, 1}, {2, 2, 1, 2, nullptr, true, 1},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(testing::Message() << c.initial << " " << c.minimum << " " << c.maximum);
    const ClusterObjects cluster = Build(c.initial, c.minimum, c.maximum).value();
    EXPECT_EQ(Find(cluster, "StatefulSet", "c-worker")["spec"]["replicas"], c.replicas);
    EXPECT_EQ(Find(cluster, "HorizontalPodAutoscaler", "c-worker-hpa")["spec"]["minReplicas"], c.least_autoscaled);
    EXPECT_EQ(cluster.autoscaled_set.empty(), c.least_autoscaled.is_null());
    EXPECT_EQ(Find(cluster, "PodDisruptionBudget", "c-worker-pdb").is_null(), !c.budget);
    EXPECT_EQ(cluster.warnings.size(), c.warnings);
  }
}

TEST(Cluster, BuildsOnTheUsersObjects) {
  const ClusterObjects cluster = Build(1, 1, 1, R"(
      runtimeVersions: {sparkVersion: v4}
      sparkConf: {spark.kubernetes.container.image: 'i:{{SPARK_VERSION}}'}
      masterSpec:
        serviceSpec: {ports: [{name: metrics, port: 9}]}
        statefulSetSpec: {template: {spec: {containers: [{name: side}, {name: master, image: other, command: [tini, --],
            env: [{name: SPARK_MASTER_OPTS, value: -Xss1m}], readinessProbe: {exec: {}}}]}}})")
                                     .value();
  Json master = Find(cluster, "StatefulSet", "c-master")["spec"]["template"]["spec"]["containers"][1];
  EXPECT_EQ(master["image"], "i:v4");
  EXPECT_THAT(TextList(master["command"]), ElementsAre("tini", "--", "bash"));
  EXPECT_THAT(Text(master["env"][0]["value"]), testing::StartsWith("-Xss1m -Dspark."));
  EXPECT_EQ(master["readinessProbe"], Yaml("exec: {}"));
  EXPECT_EQ(Find(cluster, "Service", "c-master-svc")["spec"]["ports"].size(), 4);
}

TEST(Cluster, PutsAWorkersReconnectDefaultsWhereTheUsersValuesOverrideThem) {
  const ClusterObjects cluster = Build(1, 1, 1, R"(
      sparkConf: {spark.rpc.io.connectionCreationTimeout: 9s}
      workerSpec: {statefulSetSpec: {template: {spec: {containers: [
          {name: worker, env: [{name: SPARK_WORKER_OPTS, value: -Dsun.net.inetaddr.ttl=7}]}]}}}})")
                                     .value();
  Json worker = Find(cluster, "StatefulSet", "c-worker")["spec"]["template"]["spec"]["containers"][0];
  EXPECT_EQ(worker["env"][0]["value"],
            R"(-Dspark.rpc.io.connectionCreationTimeout="5s" -Dspark.worker.preferConfiguredMasterAddress="true" )"
            R"(-Dsun.net.inetaddr.ttl="0" -Dsun.net.inetaddr.ttl=7 -Dspark.kubernetes.namespace="ns" )"
            R"(-Dspark.rpc.io.connectionCreationTimeout="9s" -Dspark.shuffle.service.enabled="true")");
}

TEST(Cluster, QuotesPropertiesForTheLauncherAndForKubernetes) {
  EXPECT_EQ(JavaOptions({{"a", R"x(" \ $(HOME) `b`)x"}, {"b c", ""}}), R"x(-Da="\" \\ $$(HOME) `b`" -D"b c"="")x");
}

TEST(Cluster, StaysInItsOwnNamespaceAndSaysSo) {
  EXPECT_THAT(Build(1, 1, 1, "sparkConf: {spark.kubernetes.namespace: other}").value().warnings,
              testing::ElementsAre("spec.sparkConf[spark.kubernetes.namespace]: is replaced with ns"));
}

TEST(Cluster, NamesTheFieldThatIsWrong) {
  EXPECT_THAT(Build(1, -1, 1).status().message(), HasSubstr("instanceConfig.minWorkers: "));
  const std::pair<const char*, const char*> cases[] = {
      {"sparkConf: {a=b: c}", "spec.sparkConf[a=b]: "},
      {"workerSpec: {serviceMetadata: {namespace: other}}", "spec.workerSpec.serviceMetadata.namespace: "},
      {"masterSpec: {statefulSetSpec: {template: {spec: {containers: x}}}}",
       "spec.masterSpec.statefulSetSpec.template.spec.containers: "},
      {"workerSpec: {horizontalPodAutoscalerSpec: {metrics: {}}}", "horizontalPodAutoscalerSpec.metrics: "},
  };
  for (const auto& [spec, want] : cases) EXPECT_THAT(Build(1, 1, 2, spec).status().message(), HasSubstr(want));
}

TEST(Cluster, KeepsATemplatesGracePeriodAndDnsSettings) {
  const std::string spec = R"(
workerSpec: {statefulSetSpec: {template: {spec: {terminationGracePeriodSeconds: 45, dnsConfig: {searches: [a.b], nameservers: [c]}}}}})";
  const ClusterObjects cluster = Build(1, 1, 1, spec).value();
  const Json worker = Find(cluster, "StatefulSet", "c-worker")["spec"]["template"]["spec"];
  EXPECT_EQ(worker["terminationGracePeriodSeconds"], 45);
  EXPECT_EQ(worker["dnsConfig"], Yaml("{searches: [a.b, c-worker-svc.ns.svc.cluster.local], nameservers: [c]}"));
  EXPECT_EQ(Find(cluster, "StatefulSet", "c-master")["spec"]["template"]["spec"]["terminationGracePeriodSeconds"], 0);
}

}  // namespace
}  // namespace spark_operator::apis
