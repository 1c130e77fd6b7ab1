#include "operator/controllers/framework/owned_view.h"

#include <gmock/gmock.h>

#include "operator/base/testing/yaml.h"

namespace spark_operator::controllers {
namespace {

Json Patched(Json object, const Json& patch) {
  object.merge_patch(patch);
  return object;
}

const Json kSet = Yaml(
    R"({metadata: {labels: {a: b}}, spec: {replicas: 2, selector: {matchLabels: {spark.operator/spark-cluster-name: c}},
    template: {spec: {hostPID: false, containers: [{resources: {limits: {cpu: '0.1', memory: 1024Mi}}}]}}}})");

constexpr std::string_view kOwnerLabel = "spark.operator/spark-cluster-name";
constexpr DesiredObject::Rules kFixedSize = {false, kOwnerLabel};
constexpr DesiredObject::Rules kAutoscaled = {true, kOwnerLabel};

OwnedView View(const Json& object) { return *DecodeOwned({}, kOwnerLabel, object, nullptr); }

TEST(DesiredObject, MatchesThroughDefaultsAndRespellings) {
  const DesiredObject wanted(kSet, kFixedSize);
  const Json stored = Patched(wanted.object(), Yaml(R"(spec: {revisionHistoryLimit: 10,
      template: {spec: {hostPID: null, containers: [{resources: {limits: {cpu: 100m, memory: 1Gi}}}]}}})"));
  EXPECT_TRUE(wanted.SeemsToMatch(View(stored)));
  for (const char* drift :
       {"spec: {replicas: 3}", "metadata: {labels: {a: null}}", "spec: {template: {spec: {containers: []}}}"}) {
    EXPECT_FALSE(wanted.SeemsToMatch(View(Patched(stored, Yaml(drift))))) << drift;
    EXPECT_NE(wanted.Fingerprint(View(Patched(stored, Yaml(drift)))), wanted.Fingerprint(View(stored))) << drift;
  }
  EXPECT_FALSE(wanted.SeemsToMatch(
      View(Patched(stored, Yaml("metadata: {managedFields: [{manager: kubectl, fieldsV1: {'f:spec': {}}}]}")))));
}

TEST(DesiredObject, LeavesAnAutoscalersReplicasUnlessThereAreNone) {
  const DesiredObject wanted(kSet, kAutoscaled);
  const OwnedView scaled = View(Patched(wanted.object(), Yaml("spec: {replicas: 7}")));
  EXPECT_EQ(wanted.Fingerprint(scaled), wanted.Fingerprint(View(wanted.object())));
  EXPECT_TRUE(wanted.PatchFor(scaled)["spec"].empty());
  EXPECT_EQ(wanted.PatchFor(View(Patched(wanted.object(), Yaml("spec: {replicas: 0}"))))["spec"]["replicas"], 2);
}

TEST(DesiredObject, RemovesOnlyTheLabelsThatItOnceSet) {
  const Json stored = Patched(DesiredObject(kSet, kFixedSize).object(), Yaml("metadata: {labels: {theirs: x}}"));
  const DesiredObject edited(Patched(kSet, Yaml("metadata: {labels: {a: null, new: c}}")), kFixedSize);
  EXPECT_EQ(Patched(stored, edited.PatchFor(View(stored)))["metadata"]["labels"], Yaml("{theirs: x, new: c}"));
}

}  // namespace
}  // namespace spark_operator::controllers
