#include <gmock/gmock.h>

#include "absl/strings/escaping.h"
#include "operator/base/properties.h"
#include "operator/base/yaml.h"
#include "operator/spark/driver.h"

namespace spark_operator::spark {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::IsEmpty;
using ::testing::StartsWith;

constexpr const char* kExecutorSourceKey = "spark.metrics.conf.executor.source.sparkOperator.class";
constexpr const char* kPollingKey = "spark.executor.metrics.pollingInterval";

Submission MeasuredJob(StringMap conf = {}, const std::string& driver = "", const std::string& executor = "") {
  conf.emplace("spark.kubernetes.container.image", "spark:4");
  return {.ns = "team",
          .app_id = "pi-0",
          .spark_version = "4.1.2",
          .spark_version_field = "version",
          .conf = Conf(std::move(conf), "conf"),
          .main_class = "Main",
          .driver_template = {ParseYaml(driver).value(), "driver"},
          .executor_template = {ParseYaml(executor).value(), "executor"},
          .measures_use = true};
}

StringMap WrittenProperties(const Submission& job) {
  return ReadProperties(Text(At(BuildDriver(job).value().companions.back(), "data", "spark.properties"))).value();
}

Json WrittenExecutorSpec(const DriverObjects& objects) {
  for (const Json& companion : objects.companions) {
    if (const std::string& text = Text(At(companion, "data", "podspec-configmap-key")); !text.empty())
      return At(ParseJson(text).value(), "spec");
  }
  return nullptr;
}

TEST(Listener, IsInTheConfigMapOfThePropertiesAndOnTheClassPathOfBothRoles) {
  const DriverObjects objects = BuildDriver(MeasuredJob()).value();
  const Json& map = objects.companions.back();
  std::string jar;
  ASSERT_TRUE(absl::Base64Unescape(Text(At(map, "binaryData", "spark-operator-listener.jar")), &jar));
  const StringMap properties = WrittenProperties(MeasuredJob());
  for (const char* key : {"spark.metrics.conf.driver.source.sparkOperator.class", kExecutorSourceKey}) {
    std::string file = properties.at(key);
    std::ranges::replace(file, '.', '/');
    EXPECT_TRUE(jar.contains(file + ".class")) << key;
  }
  const auto mount = [&](const Json& spec) {
    const Json& volume = FindItem(At(spec, "volumes"), "name", "spark-operator-listener");
    EXPECT_EQ(At(volume, "configMap", "name"), At(map, "metadata", "name"));
    return Text(At(FindItem(At(At(spec, "containers").back(), "volumeMounts"), "name", "spark-operator-listener"),
                   "mountPath"));
  };
  EXPECT_EQ(properties.at("spark.driver.extraClassPath"),
            mount(At(objects.pod, "spec")) + "/spark-operator-listener.jar");
  EXPECT_EQ(mount(WrittenExecutorSpec(objects)), "/opt/spark/jars/spark-operator-listener.jar");
  // Spark copies that folder to the executors.
  EXPECT_EQ(
      At(FindItem(At(objects.pod, "spec", "volumes"), "name", "spark-conf-volume-driver"), "configMap", "items").size(),
      1);
  EXPECT_THAT(objects.warnings, IsEmpty());
}

TEST(Listener, KeepsWhatTheJobSets) {
  const StringMap own = {{"spark.driver.extraClassPath", "/own/*"},
                         {"spark.executor.extraClassPath", "/own/*"},
                         {"spark.extraListeners", "org.example.Audit"},
                         {kPollingKey, "5s"}};
  const StringMap got = WrittenProperties(MeasuredJob(
      own,
      "spec: {containers: [{terminationMessagePath: /tmp/end, terminationMessagePolicy: FallbackToLogsOnError}]}"));
  for (const auto& [key, value] : own) {
    const bool is_extended = key == "spark.driver.extraClassPath";
    EXPECT_EQ(got.at(key), is_extended ? value + ":/spark-operator-listener/spark-operator-listener.jar" : value);
  }
  EXPECT_EQ(got.at("spark.operator.listener.messagePath"), "/tmp/end");
  EXPECT_EQ(got.at("spark.operator.listener.fallsBackToLogs"), "true");
}

TEST(Listener, HasSparkPollOnlyWhereThatIsCheap) {
  EXPECT_EQ(WrittenProperties(MeasuredJob()).at(kPollingKey), "200ms");
  EXPECT_FALSE(
      WrittenProperties(MeasuredJob({{"spark.executor.processTreeMetrics.enabled", "true"}})).contains(kPollingKey));
}

TEST(Listener, GoesIntoSparksOwnContainerOfAnExecutor) {
  const Json spec = WrittenExecutorSpec(
      BuildDriver(MeasuredJob({{"spark.kubernetes.executor.podTemplateContainerName", "own"}}, "",
                              "spec: {containers: [{name: side}, {name: own, volumeMounts: [{name: a, mountPath: "
                              "/opt/spark/jars-more}]}]}"))
          .value());
  EXPECT_FALSE(At(spec, "containers")[0].contains("volumeMounts"));
  EXPECT_EQ(At(At(spec, "containers")[1], "volumeMounts").size(), 2);
}

TEST(Listener, StaysOutOfExecutorsThatCannotTakeIt) {
  const std::string executor = "spark.kubernetes.executor.";
  const Submission cases[] = {
      MeasuredJob({{"spark.master", "local[2]"}}),
      MeasuredJob({{"spark.kubernetes.driver.pod.excludedFeatureSteps",
                    "org.apache.spark.deploy.k8s.features.PodTemplateConfigMapStep"}}),
      MeasuredJob({{executor + "volumes.hostPath.spark.mount.path", "/opt/spark/"}}),
      MeasuredJob({{executor + "secrets.jars", "/opt/spark/jars"}}),
      MeasuredJob({}, "", "spec: {containers: [{volumeMounts: [{name: all, mountPath: /opt}]}]}"),
      MeasuredJob({}, "", "spec: {volumes: [{name: spark-operator-listener}]}")};
  for (const Submission& job : cases) {
    const StringMap properties = WrittenProperties(job);
    EXPECT_FALSE(properties.contains(kExecutorSourceKey)) << &job - cases;
    EXPECT_FALSE(Dump(WrittenExecutorSpec(BuildDriver(job).value())).contains(".jar")) << &job - cases;
    EXPECT_TRUE(properties.contains("spark.metrics.conf.driver.source.sparkOperator.class")) << &job - cases;
  }
}

TEST(Listener, LeavesTheObjectsAsTheyAreAndSaysWhyIfItCannotMeasure) {
  Submission old = MeasuredJob();
  old.spark_version = "2.4.8";
  const std::pair<Submission, const char*> cases[] = {
      {old, "version: "},
      {MeasuredJob({{"spark.metrics.staticSources.enabled", "false"}}), "conf[spark.metrics.staticSources.enabled]: "},
      {MeasuredJob({}, "spec: {volumes: [{name: spark-operator-listener, emptyDir: {}}]}"), "spec.sizing: "},
      {MeasuredJob({{"spark.long", std::string(1'030'000, 'x')}}), "spec.sizing: "}};
  for (const auto& [job, field] : cases) {
    Submission unmeasured = job;
    unmeasured.measures_use = false;
    const DriverObjects got = BuildDriver(job).value(), want = BuildDriver(unmeasured).value();
    EXPECT_TRUE(got.pod == want.pod && got.companions == want.companions) << field;
    EXPECT_THAT(std::vector(got.warnings.begin() + std::ssize(want.warnings), got.warnings.end()),
                ElementsAre(AllOf(StartsWith(field), EndsWith("is not measured"))));
  }
}

}  // namespace
}  // namespace spark_operator::spark
