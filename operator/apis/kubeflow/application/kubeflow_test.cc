#include "operator/apis/kubeflow/application/kubeflow.h"

#include <set>

#include <gmock/gmock.h>

#include "operator/apis/kubeflow/application/spec_digest.h"
#include "operator/apis/kubeflow/application/states.h"
#include "operator/apis/kubeflow/connect/connect.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/apis/kubeflow/schedule/schedule.h"
#include "operator/base/yaml.h"

namespace spark_operator::apis::kubeflow {
namespace {

const Kubeflow kDialect({.batch_scheduling = true});
const AttemptIdentity kWho = {.ns = "ns", .name = "pi", .uid = "u"};

Json Spec(const std::string& more = "{}") {
  Json spec = ParseYaml(
                  "{type: Scala, sparkVersion: 4.1.2, image: i, mainApplicationFile: 'local:///a.jar', "
                  "driver: {}, executor: {}}")
                  .value();
  spec.merge_patch(ParseYaml(more).value());
  return spec;
}

// Applications have these stored. A change here would run every one of them again at the upgrade.
TEST(StoredFormats, NeverChange) {
  const Json spec = Spec("{arguments: ['', é], driver: {env: [{name: A, value: b}], memory: 2g}}");
  EXPECT_EQ(SpecDigest(spec), "9e4a3b12d38d7a8");
  const SubmissionId id = {.attempt = 0x1234567, .spec = "0123456789abcde"};
  EXPECT_EQ(id.Format("u"), "0bfe935e-1234-8567-b012-3456789abcde");
  EXPECT_EQ(SubmissionId::Parse(id.Format("u")), id);
  EXPECT_EQ(SubmissionId::Parse("0bfe935e-1234-4567-b012-3456789abcde"), std::nullopt);
}

// The digests are those that `render` of commit b027f88 prints.
TEST(SpecDigest, IsThatOfTheRelease) {
  const std::pair<const char*, const char*> cases[] = {
      {"{driver: {cores: 1, memory: 1g}, executor: {instances: 1}}", "1e8f93322a84956"},
      {"{driverPodDisruptionBudget: true, queuePriority: 3, runLimits: {deadlineSeconds: 9}}", "6ead6dff6514e27"},
      {"{dynamicAllocation: {enabled: true}, executor: {instances: 1}}", "c75e33d11720956"},
      {"{sparkConf: {spark.dynamicAllocation.enabled: 'TRUE'}, executor: {instances: 1}}", "1134dccea720b6b"},
      {"{restartPolicy: {type: OnFailure, onFailureRetries: 2, onFailureRetryInterval: 5}}", "2191584836df843"},
      {"{executor: {template: {spec: {hostUsers: false, workloadRef: {name: w}}}}}", "f590cf368642e2d"},
  };
  for (const auto& [more, digest] : cases) EXPECT_EQ(SpecDigest(Spec(more)), digest) << more;
}

TEST(SpecDigest, ChangesOnlyWithWhatMatters) {
  for (const char* same :
       {"{suspend: true, timeToLiveSeconds: 5, labels: {a: b}}",
        "{queuePriority: 1, retryPolicy: {disruptionRetries: 1}, runLimits: {deadlineSeconds: 1}}",
        "{sparkConf: {}, arguments: []}", "{executor: {instances: 0}}",
        "{mode: cluster, restartPolicy: {type: Never}, executor: {instances: 1, cores: 1, memory: 1g}}",
        "{driver: {podSecurityContext: {capabilities: {drop: [ALL]}}}}"}) {
    EXPECT_EQ(SpecDigest(Spec(same)), SpecDigest(Spec())) << same;
  }
  for (const char* other :
       {"{arguments: ['']}", "{sparkConf: {a: ''}}", "{executor: {instances: 2}}",
        "{executor: {deleteOnTermination: false}}", "{driver: {podSecurityContext: {runAsUser: 0}}}"}) {
    EXPECT_NE(SpecDigest(Spec(other)), SpecDigest(Spec())) << other;
  }
  EXPECT_NE(SpecDigest(Spec("{sparkConf: {spark.driver.memory: 9g}, driver: {memory: 1g}}")),
            SpecDigest(Spec("{sparkConf: {spark.driver.memory: 9g}}")));
}

std::string Properties(const std::string& more) {
  const absl::StatusOr<spark::DriverObjects> objects = kDialect.DecodeSpec(Spec(more))->Build(kWho, {});
  if (!objects.ok()) return std::string(objects.status().message());
  std::string text;
  for (const Json& object : objects->companions) text += Text(At(object, "data", "spark.properties"));
  return text;
}

TEST(Build, FollowsThePrecedenceOfFieldsAndProperties) {
  const std::pair<const char*, const char*> cases[] = {
      {"{}", "spark.executor.instances=1\n"},
      {"{sparkConf: {spark.executor.memory: 3g}}", "spark.executor.memory=3g\n"},
      {"{sparkConf: {spark.executor.memory: 3g}, executor: {memory: 4g}}", "spark.executor.memory=4g\n"},
      {"{memoryOverheadFactor: '0.5', sparkConf: {spark.kubernetes.memoryOverheadFactor: '0.6'}}", "Factor=0.6\n"},
      {"{hadoopConf: {a: b}, sparkConf: {spark.hadoop.a: c}}", "spark.hadoop.a=b\n"},
      {"{sparkConf: {spark.app.name: other}}", "spark.app.name=pi\n"},
      {"{driver: {labels: {sparkoperator.k8s.io/app-name: other}}}", "driver.label.sparkoperator.k8s.io/app-name=pi\n"},
  };
  for (const auto& [spec, want] : cases) EXPECT_THAT(Properties(spec), testing::HasSubstr(want)) << spec;
  EXPECT_THAT(Properties("{sparkConf: {spark.dynamicAllocation.enabled: 'TRUE'}}"),
              testing::Not(testing::HasSubstr("spark.executor.instances")));
}

TEST(Build, SumsWhatThePodsWillReallyRequest) {
  const std::pair<const char*, const char*> cases[] = {
      {"{}", R"({"cpu":"2","memory":"2816Mi"})"},
      {"{dynamicAllocation: {enabled: true}}", R"({"cpu":"1","memory":"1408Mi"})"},
      {"{dynamicAllocation: {enabled: true, minExecutors: 3}, executor: {instances: 2, coreRequest: '0.1'}}",
       R"({"cpu":"1300m","memory":"5632Mi"})"},
      {"{mainApplicationFile: 'local:///a.py', sparkConf: {spark.executor.pyspark.memory: 1g, "
       "spark.memory.offHeap.enabled: 'true', spark.memory.offHeap.size: '1048576'}}",
       R"({"cpu":"2","memory":"3891Mi"})"},
      {"{executor: {gpu: {name: a/gpu, quantity: 2}, sidecars: [{name: s, resources: {limits: {cpu: 250m}}}]}, "
       "driver: {initContainers: [{name: i, resources: {requests: {cpu: 3}}}]}}",
       R"({"a/gpu":"2","cpu":"4250m","memory":"2816Mi"})"},
  };
  for (const auto& [more, want] : cases) {
    Json spec = Spec(more);
    spec["batchScheduler"] = "volcano";
    EXPECT_EQ(Dump(At(kDialect.DecodeSpec(spec)->Build(kWho, {}).value().companions.back(), "spec", "minResources")),
              want)
        << more;
  }
}

TEST(Build, LeavesTheClassToTheJarAndPrivilegesToTheUser) {
  const Json container = kDialect.DecodeSpec(Spec())->Build(kWho, {}).value().pod["spec"]["containers"][0];
  EXPECT_THAT(TextList(container["args"]), testing::Not(testing::Contains("--class")));
  EXPECT_FALSE(container.contains("securityContext"));
}

// Every value of a rich spec in turn becomes each other kind of value.
TEST(Build, SurvivesAnyShapeInThePartsThatAreOpen) {
  const std::string pod =
      "{metadata: {labels: {a: b}, annotations: {a: b}, ownerReferences: [{uid: x}]}, spec: {volumes: "
      "[{name: t}], nodeSelector: {a: b}, containers: [{name: c, env: [{name: A}], resources: {limits: {cpu: 1}}}]}}";
  const std::string role =
      "{template: " + pod +
      ", env: [{name: A, value: $(SPARK_EXECUTOR_ID)}, {name: SPARK_LOCAL_DIRS, value: /a}], "
      "lifecycle: {preStop: {exec: {command: [a]}}}, sidecars: [{name: s, volumeMounts: [{name: v}]}], "
      "volumeMounts: [{name: spark-local-dir-1, mountPath: /a}], tolerations: [{key: k}], memoryLimit: 9g}";
  const Json whole =
      Spec("{batchScheduler: yunikorn, volumes: [{name: v}, {name: spark-local-dir-1, emptyDir: {}}], driver: " + role +
           ", executor: " + role + ", server: {template: " + pod +
           ", service: {spec: {selector: {a: b}, ports: [{port: 4040}]}}}}");
  std::set<std::string> places;
  const Json leaves = whole.flatten();
  for (const auto& [leaf, unused] : leaves.get_ref<const Json::object_t&>()) {
    for (Json::json_pointer place(leaf); !place.empty(); place.pop_back()) places.insert(place.to_string());
  }
  for (const std::string& place : places) {
    for (const char* value : {"null", "1", "\"x\"", "[]", "[null]", "{}"}) {
      Json spec = whole;
      spec[Json::json_pointer(place)] = Json::parse(value);
      EXPECT_NO_THROW({
        kDialect.DecodeSpec(spec)->Build(kWho, {}).IgnoreError();
        BuildConnect(kWho, DecodeConnectSpec(spec)).IgnoreError();
      }) << place
         << " = " << value;
    }
  }
}

TEST(Status, WhatAnotherOperatorWroteNeedsNoWriteAndOursSettlesOnBothSchemas) {
  for (const StateName& state : kStates) {
    if (state.name == "UNKNOWN") continue;
    Json stored = ParseYaml(
                      "{submissionID: theirs, submissionAttempts: 2, executionAttempts: 1, driverInfo: {}, "
                      "lastSubmissionAttemptTime: '2026-01-01T00:00:00Z', terminationTime: null}")
                      .value();
    stored["applicationState"]["state"] = state.name;
    if (state.state == steps::State::kSucceeded || state.state == steps::State::kFailed)
      stored["terminationTime"] = "2026-01-01T00:01:00Z";
    const steps::Application app = {.suspended = state.name == "SUSPENDED"};
    const auto encode = [&](const Json& before) {
      return kDialect.EncodeStatus(app, kDialect.DecodeStatus(before), {.generation = 3, .now = absl::Now()}, before);
    };
    EXPECT_EQ(encode(stored), nullptr) << state.name;
    stored["observedGeneration"] = 1;
    const Json ours = encode(stored);
    EXPECT_EQ(At(ours, "applicationState", "state"), state.name);
    EXPECT_EQ(encode(ours), nullptr) << state.name;
  }
}

TEST(BuildRun, NamesARunByItsTick) {
  const auto name = [](int seconds, absl::Duration unit) {
    return Text(At(BuildRun(kWho, {}, absl::FromUnixSeconds(seconds), {.stamp_unit = unit}), "metadata", "name"));
  };
  EXPECT_EQ(name(120, absl::Milliseconds(1)), "pi-120000");
  EXPECT_EQ(name(120, absl::Minutes(1)), "pi-2");
  EXPECT_EQ(name(130, absl::Minutes(1)), "pi-130");
}

}  // namespace
}  // namespace spark_operator::apis::kubeflow
