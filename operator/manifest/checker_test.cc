#include "operator/manifest/checker.h"

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "operator/apis/registry/registry.h"
#include "operator/base/manifest_file.h"

namespace spark_operator::manifest {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

// Seven lines, the last of which is in sparkConf.
const std::string kValid = R"(apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata: {name: pi}
spec:
  runtimeVersions: {sparkVersion: 4.1.2}
  sparkConf:
    spark.kubernetes.container.image: i
)";

CheckResult Check(const std::string& text) {
  static const Checker kChecker(apis::DefaultApiGroups(), "team", {});
  return kChecker.Check(std::get<Document>(ReadDocuments(text)[0]));
}

std::vector<std::string> Report(const std::string& text) {
  std::vector<std::string> lines;
  for (const Diagnostic& each : Check(text).diagnostics)
    lines.push_back(absl::StrCat(each.line, each.is_error ? " error " : " warning ", each.text));
  return lines;
}

TEST(ManifestCheck, BuildsAValidResourceInSilence) {
  EXPECT_THAT(Report(kValid + "  jars:\nstatus: {any: thing}"), ElementsAre());
  EXPECT_EQ(Check(kValid).objects.back()["metadata"]["namespace"], "team");
}

TEST(ManifestCheck, GivesLineAndFieldOfEachMistake) {
  const std::pair<const char*, const char*> cases[] = {
      {"    spark.executor.instances: 2",
       "8 error spec.sparkConf[spark.executor.instances]: must be text; put it in quotes"},
      {"    spark.driver.memory: lots", "8 error spec.sparkConf[spark.driver.memory]: \"lots\" is not a size"},
      {"    spark.driver.memroy: 1g",
       "8 warning spec.sparkConf[spark.driver.memroy]: unknown property; did you mean \"spark.driver.memory\"?"},
      {"    spark.kubernetes.container.image: j", "8 warning spark.kubernetes.container.image: is given twice"},
      {"  mainclass: A", "8 warning spec.mainclass: unknown field; did you mean \"mainClass\"?"},
      {"  deploymentMode: ClientMode", "8 error spec.deploymentMode: ClientMode is not supported"},
      {"  applicationTolerations:\n    restartConfig:\n      maxRestartAttempts: 2",
       "10 warning spec.applicationTolerations.restartConfig.maxRestartAttempts: has no effect while"},
      {"  driverSpec:\n    podTemplateSpec:\n      spec: {nodeSelecter: {}}",
       "10 warning spec.driverSpec.podTemplateSpec.spec.nodeSelecter: unknown field; did you mean"},
      {"  executorSpec:\n    podTemplateSpec:\n      spec: {nodeSelecter: {}}",
       "10 warning spec.executorSpec.podTemplateSpec.spec.nodeSelecter: unknown field; did you mean"},
      {"  driverSpec: {podTemplateSpec: {spec: {containers: [\n    {image: j}]}}}",
       "9 warning spec.driverSpec.podTemplateSpec.spec.containers[0].image: has no effect; use"},
  };
  for (const auto& [more, want] : cases) EXPECT_THAT(Report(kValid + more), ElementsAre(StartsWith(want)));
}

TEST(ManifestCheck, ASentinelGetsNoObjectsAndNeedsNoImage) {
  const CheckResult result = Check(R"({apiVersion: spark.apache.org/v1, kind: SparkApplication,
      metadata: {name: s, labels: {spark.operator/sentinel: 'true'}}, spec: {runtimeVersions: {sparkVersion: dummy}}})");
  EXPECT_EQ(result.diagnostics.size() + result.objects.size(), 0);
}

TEST(ManifestCheck, TheApiVersionChoosesBetweenKindsOfOneName) {
  const std::string rest = R"(, kind: SparkApplication, metadata: {name: pi}, spec: {type: Python, sparkVersion: 4.1.2,
      image: i, mainApplicationFile: 'local:///pi.py', driver: {}, executor: {}}})";
  const CheckResult result = Check("{apiVersion: sparkoperator.k8s.io/v1beta2" + rest);
  ASSERT_FALSE(result.objects.empty());
  EXPECT_EQ(At(result.objects.back(), "metadata", "name"), "pi-driver");
  EXPECT_THAT(Check("{apiVersion: spark.apache.org/v1" + rest).objects, ElementsAre());
  EXPECT_THAT(Report("{apiVersion: sparkoperator.k8s.io/v1, kind: SparkCluster}"),
              ElementsAre("1 error apiVersion: must be spark.apache.org/v1 or spark.apache.org/v1beta1"));
}

TEST(ManifestCheck, TellsOurKindsFromOthers) {
  EXPECT_EQ(Check("{apiVersion: v1, kind: ConfigMap}").resources, 0);
  EXPECT_THAT(Report("{apiVersion: v1, kind: ConfigMap, a: 1, a: 2}"), ElementsAre());
  EXPECT_THAT(Report("apiVersion: spark.apache.org/v1\nkind: SparkCluser"), ElementsAre(StartsWith("2 error kind: ")));
  EXPECT_THAT(Report("kind: SparkApplication\napiVersion: spark.apache.io/v1"),
              ElementsAre(StartsWith("2 error apiVersion: ")));
  EXPECT_THAT(Report("apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Pod}\n- 5"),
              ElementsAre(StartsWith("5 error must be an object")));
}

}  // namespace
}  // namespace spark_operator::manifest
