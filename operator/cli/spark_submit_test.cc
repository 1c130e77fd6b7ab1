#include "operator/cli/spark_submit.h"

#include <filesystem>
#include <fstream>

#include <gmock/gmock.h>

#include "operator/apis/registry/registry.h"

namespace spark_operator::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

absl::StatusOr<Translation> Translate(const std::vector<std::string>& words, std::string_view api = "apache",
                                      const StringMap& environment = {}) {
  const apis::ApiGroup& group = *std::ranges::find(apis::DefaultApiGroups(), api, &apis::ApiGroup::name);
  return TranslateSparkSubmit(Arguments::Parse(SparkSubmitFlags(), words, Operands::kLast).value(),
                              *group.applications(), environment);
}

TEST(SparkSubmit, FindsTheVersionInATag) {
  const std::pair<const char*, const char*> cases[] = {{"apache/spark:3.5.5", "3.5.5"},
                                                       {"host:5000/spark:4.0.1-scala2.13-java21", "4.0.1"},
                                                       {"etl:v4.1@sha256:3.2", "4.1"},
                                                       {"etl:python3.11-spark-3.5.1", "3.5.1"},
                                                       {"etl:1.4.2", ""},
                                                       {"etl:2024.3.1", ""},
                                                       {"host:3.5/spark", ""},
                                                       {"spark:latest", ""},
                                                       {"", ""}};
  for (const auto& [image, want] : cases) EXPECT_EQ(VersionInTag(image), want) << image;
  const auto version = [](const std::vector<std::string>& words) {
    return Text(At(Translate(words)->manifest, "spec", "runtimeVersions", "sparkVersion"));
  };
  EXPECT_EQ(version({"--image", "s:3.5.5", "--spark-version", "4.0.0", "local:///a.py"}), "4.0.0");
  EXPECT_EQ(version({"--image", "s:3.5.5", "local:///a.py"}), "3.5.5");
  EXPECT_EQ(version({"--image", "s", "local:///a.py"}), "4.1.2");
}

TEST(SparkSubmit, FlagsBeatConfAndThatBeatsTheFile) {
  const std::string file = testing::TempDir() + "/spark-defaults.conf";
  std::ofstream(file) << "spark.driver.memory 1g\nspark.a  file \nspark.b=file\nother=1\n";
  const Translation out =
      Translate({"--driver-memory", "3g", "-c", "spark.driver.memory=2g", "--conf=spark.b=x=y", "--properties-file",
                 file, "--class", "a.Main", "--jars", "s3a://b.jar", "local:///a.jar", "--class", "-x"})
          .value();
  EXPECT_EQ(At(out.manifest, "spec", "sparkConf"), (Json{{"spark.driver.memory", "3g"},
                                                         {"spark.a", "file"},
                                                         {"spark.b", "x=y"},
                                                         {"spark.jars", "s3a://b.jar,local:///a.jar"},
                                                         {"spark.kubernetes.executor.deleteOnTermination", "true"},
                                                         {"spark.operator.appName", "a.Main"}}));
  EXPECT_THAT(TextList(At(out.manifest, "spec", "driverArgs")), ElementsAre("--class", "-x"));
  EXPECT_EQ(At(out.manifest, "metadata"), (Json{{"generateName", "main-"}}));
  EXPECT_THAT(out.warnings, ElementsAre(HasSubstr("other")));
}

TEST(SparkSubmit, UsesKubeflowsFieldsWhereItsPropertiesAreRefused) {
  const Json manifest =
      Translate({"--name", "My ETL!", "--image", "i", "--service-account", "s", "local:///a.py"}, "kubeflow")->manifest;
  EXPECT_EQ(At(manifest, "metadata", "name"), "my-etl");
  EXPECT_EQ(Dump(At(manifest, "spec")),
            R"({"driver":{"serviceAccount":"s"},"executor":{},"image":"i","mainApplicationFile":"local:///a.py",)"
            R"("sparkConf":{"spark.executor.instances":"2","spark.operator.appName":"My ETL!"},)"
            R"("sparkVersion":"4.1.2","type":"Python"})");
}

TEST(SparkSubmit, PropertiesThatSteerTheSubmitterBecomeFlags) {
  const Translation out = Translate({"-c", "spark.kubernetes.context=prod", "-c",
                                     "spark.kubernetes.submission.waitAppCompletion=True", "local:///a.py"})
                              .value();
  EXPECT_EQ(out.implied_flags, (StringMap{{"--context", "prod"}, {"--wait", "true"}}));
  EXPECT_THAT(Dump(out.manifest), testing::Not(HasSubstr("prod")));
}

TEST(SparkSubmit, DefaultsForAnotherModeAreOverriddenAsByFlags) {
  const std::string folder = testing::TempDir() + "/conf";
  std::filesystem::create_directories(folder);
  std::ofstream(folder + "/spark-defaults.conf")
      << "spark.master yarn\nspark.submit.deployMode client\nspark.driver.host laptop\nspark.a 1\n";
  const Translation out =
      Translate({"--name", "a", "local:///a.py"}, "kubeflow", {{"SPARK_CONF_DIR", folder}, {"MASTER", "yarn"}}).value();
  EXPECT_EQ(At(out.manifest, "spec", "sparkConf"), (Json{{"spark.a", "1"}, {"spark.executor.instances", "2"}}));
}

TEST(SparkSubmit, DynamicAllocationNeedsNoExecutorsAtFirst) {
  const std::string dynamic = "--conf=spark.dynamicAllocation.enabled=true";
  EXPECT_TRUE(Translate({dynamic, "--num-executors", "0", "local:///a.py"}).ok());
  EXPECT_FALSE(At(Translate({dynamic, "local:///a.py"}, "kubeflow")->manifest, "spec", "sparkConf")
                   .contains("spark.executor.instances"));
}

TEST(SparkSubmit, NamesTheWrongFlag) {
  const std::pair<const char*, const char*> cases[] = {{"--deploy-mode", "client"},
                                                       {"--master", "yarn"},
                                                       {"--conf", "secret"},
                                                       {"--priority", "high"},
                                                       {"--retries", "-1"},
                                                       {"--properties-file", "/absent"},
                                                       {"--num-executors", "0"},
                                                       {"--executor-cores", "0.5"},
                                                       {"--executor-memory", "1.5g"},
                                                       {"--driver-memory", "0"},
                                                       {"--total-executor-cores", "all"},
                                                       {"--principal", "etl"},
                                                       {"--keytab", "local:///k"},
                                                       {"--remote", "sc://host"}};
  for (const auto& [flag, value] : cases)
    EXPECT_THAT(Translate({flag, value, "local:///a.py"}).status().message(), HasSubstr(flag));
  EXPECT_THAT(Translate({"spark-internal"}).status().message(), HasSubstr("--class"));
}

}  // namespace
}  // namespace spark_operator::cli
