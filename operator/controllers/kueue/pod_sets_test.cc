#include "operator/controllers/kueue/pod_sets.h"

#include <gmock/gmock.h>

#include "operator/base/testing/yaml.h"

namespace spark_operator::controllers {
namespace {

Json SetsOf(const std::string& pod_template, int64_t count = 1) {
  PodSets sets;
  sets.Add("driver", count, Yaml(pod_template));
  return sets.list;
}

TEST(PodSets, HoldNothingThatMayBeSecret) {
  EXPECT_EQ(SetsOf(R"(
spec:
  nodeSelector: {a: b}
  volumes: [{name: v}]
  containers: [{name: c, image: i, args: [s], env: [{name: KEY, value: s}], resources: {limits: {cpu: 1}}}])"),
            Yaml(R"(
- name: driver
  count: 1
  template: {metadata: {}, spec: {nodeSelector: {a: b}, containers: [{name: c, image: i, resources: {limits: {cpu: 1}}}]}})"));
}

TEST(PodSets, DifferOnlyByWhatKueueAdmits) {
  const std::string digest = PodSetsDigest(SetsOf("spec: {containers: [{image: a, resources: {requests: {cpu: 1}}}]}"));
  EXPECT_EQ(PodSetsDigest(SetsOf("spec: {containers: [{image: b, resources: {limits: {cpu: 1000m}}}]}")), digest);
  for (const Json& other : {SetsOf("spec: {containers: [{resources: {requests: {cpu: 1}}}]}", 2),
                            SetsOf("spec: {containers: [{resources: {requests: {cpu: 2}}}]}"),
                            SetsOf("spec: {nodeSelector: {a: b}, containers: [{resources: {requests: {cpu: 1}}}]}")})
    EXPECT_NE(PodSetsDigest(other), digest) << other;
}

TEST(PlacementOf, JoinsFlavorsAndChecksUnlessTheyContradict) {
  Json workload = Yaml(R"(
spec: {podSets: [{name: driver, template: {spec: {nodeSelector: {zone: a}}}}, {name: executor}]}
status:
  admission: {podSetAssignments: [{name: driver, flavors: {cpu: spot, memory: spot}}, {name: executor}]}
  admissionChecks: [{name: nodes, podSetUpdates: [{name: driver, annotations: {k: v}, tolerations: [{key: t}]}]}])");
  std::map<std::string, Json> flavors = {{"spot", Yaml("spec: {nodeLabels: {pool: spot}, tolerations: [{key: t}]}")}};
  EXPECT_THAT(AssignedFlavors(workload["status"]), testing::ElementsAre("spot"));
  EXPECT_EQ(
      PlacementOf(workload, flavors).value(),
      Yaml("driver: {metadata: {annotations: {k: v}}, spec: {nodeSelector: {pool: spot}, tolerations: [{key: t}]}}"));

  workload["status"]["admissionChecks"][0]["podSetUpdates"][0]["nodeSelector"]["pool"] = "fixed";
  EXPECT_THAT(PlacementOf(workload, flavors).status().message(), testing::HasSubstr("AdmissionCheck nodes"));
  flavors["spot"]["spec"]["nodeLabels"]["zone"] = "b";
  EXPECT_EQ(PlacementOf(workload, flavors).status().message(),
            "Kueue admitted the driver with the ResourceFlavor spot, which does not fit it: "
            R"(nodeSelector[zone] is "a", and cannot also be "b")");
}

}  // namespace
}  // namespace spark_operator::controllers
