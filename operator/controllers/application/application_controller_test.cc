#include "operator/controllers/application/application_controller.h"

#include <gmock/gmock.h>

#include "observers/driver_running.h"
#include "operator/apis/apache/application/apache.h"
#include "operator/async/testing.h"
#include "operator/base/testing/yaml.h"
#include "operator/controllers/application/attempt_drivers.h"
#include "operator/kube/api_error.h"
#include "operator/kube/testing/scripted_transport.h"

namespace spark_operator::controllers {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Kind = observers::Ending::Kind;

const apis::Apache kApache("op");
constexpr absl::Time kNow = absl::FromUnixSeconds(1'000'000);

PodPtr Driver(const std::string& changes, const PodPtr& previous = nullptr) {
  Json pod = Yaml(R"({metadata: {namespace: ns, name: pi-0-driver, uid: p, generation: 1,
      ownerReferences: [{apiVersion: spark.apache.org/v1, kind: SparkApplication, name: pi, uid: u}]},
      spec: {containers: [{name: spark}]}})");
  pod.merge_patch(Yaml(changes));
  return DecodePod(kApache.names(), pod, previous.get(), kNow);
}

std::optional<Kind> EndingOf(const PodPtr& pod) {
  return observers::DriverEnding(pod->driver->observed.pod).transform([](const auto& ending) { return ending.kind; });
}

TEST(PodView, ReadsSparksContainerByName) {
  const std::string statuses = R"(status: {phase: Running, containerStatuses: [
      {name: injected, state: {terminated: {exitCode: 0}}}, {name: main, state: {terminated: {exitCode: 1}}}]})";
  EXPECT_EQ(EndingOf(Driver("{metadata: {annotations: {spark.operator/container: main}}, "
                            "spec: {containers: [{name: main}, {name: injected}]}, " +
                            statuses + "}")),
            Kind::kFailed);
  EXPECT_EQ(EndingOf(Driver("{spec: {containers: [{name: main, env: [{name: SPARK_DRIVER_BIND_ADDRESS}]}, "
                            "{name: injected}]}, " +
                            statuses + "}")),
            Kind::kFailed);
}

TEST(PodView, ANativeSidecarsExitIsNoVerdict) {
  const std::string status = "status: {initContainerStatuses: [{name: a, state: {terminated: {exitCode: 1}}}]}";
  EXPECT_EQ(EndingOf(Driver("{spec: {initContainers: [{name: a, restartPolicy: Always}]}, " + status + "}")),
            std::nullopt);
  EXPECT_EQ(EndingOf(Driver("{spec: {initContainers: [{name: a}]}, " + status + "}")), Kind::kFailed);
}

TEST(PodView, KnowsWhenADeletionBeganThoughItsTimestampMoves) {
  const auto ended = [](int observed_generation) {
    return absl::StrCat(
        R"({metadata: {generation: 2, deletionTimestamp: '2026-01-01T00:00:06Z', deletionGracePeriodSeconds: 0},
        status: {phase: Succeeded, containerStatuses: [{name: spark, state: {terminated:
        {exitCode: 0, finishedAt: '2026-01-01T00:00:05Z'}}}], observedGeneration: )",
        observed_generation, "}}");
  };
  const PodPtr stopping =
      Driver("metadata: {deletionTimestamp: '2026-01-01T00:00:30Z', deletionGracePeriodSeconds: 30}");
  EXPECT_EQ(EndingOf(Driver(ended(0), stopping)), Kind::kDisrupted) << "we saw it begin";
  EXPECT_EQ(EndingOf(Driver(ended(2))), Kind::kDisrupted) << "the kubelet saw it begin";
  EXPECT_EQ(EndingOf(Driver(ended(1))), Kind::kSucceeded) << "deleted after it had finished";
}

TEST(PodView, TheExitCodeTellsOfADeletionWhereTheKubeletReportsNoGeneration) {
  const auto ended = [](int code, std::string_view minute, std::string_view more = "") {
    return Driver(absl::StrCat(
        R"({metadata: {generation: 2, deletionTimestamp: '2026-01-01T00:09:06Z', deletionGracePeriodSeconds: 0},
        status: {phase: Failed, containerStatuses: [{name: spark, state: {terminated: {exitCode: )",
        code, ", finishedAt: '2026-01-01T00:", minute, ":05Z'}}}]", more, "}}"));
  };
  EXPECT_EQ(EndingOf(ended(143, "09")), Kind::kDisrupted);
  EXPECT_EQ(EndingOf(ended(1, "09")), Kind::kFailed) << "not the signal";
  EXPECT_EQ(EndingOf(ended(143, "05")), Kind::kFailed) << "long before the deletion";
  EXPECT_EQ(EndingOf(ended(143, "09", ", observedGeneration: 1")), Kind::kFailed) << "the kubelet knows better";
}

TEST(PodView, AnotherOperatorsDriverIsThisAttemptsUnlessItIsOnItsWayOut) {
  const PodPtr foreign = Driver("{}");
  const PodPtr going = Driver("metadata: {deletionTimestamp: '2026-01-01T00:00:30Z', deletionGracePeriodSeconds: 30}");
  const PodPtr ours = Driver("metadata: {annotations: {spark.operator/attempt: '0'}}");
  steps::Status running, restarting;
  steps::Append(running, steps::State::kRunningHealthy, kNow, {});
  steps::Append(restarting, steps::State::kScheduledToRestart, kNow, {});
  EXPECT_EQ(SortDrivers({going}, "u", running).current, going);
  EXPECT_EQ(SortDrivers({foreign}, "u", restarting).current, foreign);
  EXPECT_EQ(SortDrivers({going}, "u", restarting).stray, going);
  EXPECT_EQ(SortDrivers({ours, going}, "u", running).stray, going);
  EXPECT_EQ(SortDrivers({ours}, "other", running).current, nullptr);
}

TEST(PodView, OnlyThePodThatWasLaunchedIsTheDriver) {
  const PodPtr original =
      Driver("metadata: {annotations: {spark.operator/attempt: '0'}, creationTimestamp: '2026-01-01T00:00:00Z'}");
  const PodPtr copy = Driver(
      "metadata: {name: a-copy, uid: c, annotations: {spark.operator/attempt: '0'}, creationTimestamp: "
      "'2026-01-01T00:00:00Z'}");
  steps::Status status;
  steps::Append(status, steps::State::kRunningHealthy, kNow, {});
  const DriverClues by_name = {.name = [] { return "pi-0-driver"; }};
  EXPECT_EQ(SortDrivers({copy, original}, "u", status, by_name).current, original) << "on a CRD that keeps no uid";
  EXPECT_EQ(SortDrivers({copy, original}, "u", status, by_name).stray, copy);
  status.driver_uid = "p";
  EXPECT_EQ(SortDrivers({copy}, "u", status).current, nullptr);
}

PodPtr ExecutorPod(const std::string& changes, const PodPtr& previous = nullptr) {
  Json pod =
      Yaml(R"({metadata: {namespace: ns, name: exec-1, uid: e, labels: {spark-role: executor, spark-exec-id: '1'}},
      spec: {containers: [{name: spark, env: [{name: SPARK_EXECUTOR_ID}]}, {name: sidecar}]}})");
  pod.merge_patch(Yaml(changes));
  return DecodePod(kApache.names(), pod, previous.get(), kNow);
}

TEST(PodView, AnExecutorsFailureOutlastsItsDeletion) {
  const std::string exited = "containerStatuses: [{name: spark, state: {terminated: {exitCode: 1}}}]";
  const PodPtr failed = ExecutorPod("status: {phase: Running, " + exited + "}");
  const std::string deleted =
      "{metadata: {deletionTimestamp: '2026-01-01T00:00:30Z'}, status: {phase: Failed, " + exited + "}}";
  EXPECT_EQ(failed->executor->state, observers::ExecutorState::kFailed);
  EXPECT_EQ(failed->executor->failure->counted.id, 1);
  EXPECT_EQ(ExecutorPod(deleted, failed)->executor->state, observers::ExecutorState::kFailed);
  EXPECT_EQ(ExecutorPod(deleted)->executor->state, observers::ExecutorState::kUnknown) << "retired by Spark";
}

const ResourceViewOptions kViewOptions = {std::bind_front(&apis::Apache::Summarize, &kApache)};

class ControllerTest : public testing::Test {
 protected:
  ControllerTest() {
    steps::Append(status_, steps::State::kSubmitted, kNow, {});
    recorder_.AddListener([this](const ResourceView&, const steps::Status& before, const steps::Status& after) {
      told_.push_back(absl::StrCat(before.history.size(), ">", after.history.size()));
    });
    store_.source()->cache().Put(DecodeResource(kViewOptions, Application("1", nullptr), nullptr));
  }

  static Json Application(const std::string& version, const Json& status) {
    Json json = Yaml("{kind: SparkApplication, metadata: {namespace: ns, name: pi, uid: u, generation: 1}}");
    json["metadata"]["resourceVersion"] = version;
    json["status"] = status;
    return json;
  }
  std::string Written() { return Dump(Application("2", kApache.EncodeStatus({}, status_, {1}, nullptr))); }
  Task<absl::StatusOr<bool>> Record() {
    return recorder_.Record(store_.Get("ns/pi"), status_, [](const steps::Status& status, const Json& stored) {
      return kApache.EncodeStatus({}, status, {1}, stored);
    });
  }

  EventLoop loop_;
  kube::ScriptedTransport server_{loop_.executor()};
  kube::Client client_{&server_, {}};
  ResourceStore store_{&client_, kube::ResourceOf(kApache.names()), kViewOptions};
  HistoryRecorder recorder_{std::bind_front(&apis::Apache::DecodeStatus, &kApache), &store_, absl::ZeroDuration()};
  steps::Status status_;
  std::vector<std::string> told_;
};

TEST_F(ControllerTest, TheRecorderPatchesOneVersionAndSkipsARepeat) {
  server_.ThenOk(Written());
  ON_LOOP(loop_) {
    EXPECT_TRUE((co_await Record()).value());
    EXPECT_FALSE((co_await Record()).value());
  };
  ASSERT_EQ(server_.requests.size(), 1);
  EXPECT_THAT(server_.requests[0].target, HasSubstr("/sparkapplications/pi/status"));
  EXPECT_THAT(server_.requests[0].body, HasSubstr(R"("metadata":{"resourceVersion":"1"})"));
  EXPECT_THAT(told_, ElementsAre("0>1"));
}

TEST_F(ControllerTest, TheRecorderRetriesAndRecognisesItsOwnLostWrite) {
  server_.ThenRefuse(500, "InternalError");
  server_.Then(absl::AbortedError("reset"));
  server_.ThenRefuse(409, "Conflict");
  server_.ThenOk(Written());
  ON_LOOP(loop_) { EXPECT_TRUE((co_await Record()).value()); };
  EXPECT_THAT(told_, ElementsAre("0>1"));
}

TEST(StatusRecorder, TellsAChangeThatMustBeKeptFromOneThatMayBePruned) {
  const Json stored = Yaml("{observedGeneration: 1, conditions: [{type: Ready}]}");
  EXPECT_TRUE(ChangesAKeptValue(stored, Yaml("{observedGeneration: 2, conditions: [{type: Ready}]}")));
  EXPECT_TRUE(ChangesAKeptValue(stored, Yaml("{observedGeneration: 1, conditions: [{type: Waiting}]}")));
  EXPECT_FALSE(ChangesAKeptValue(stored, Yaml("{observedGeneration: 1, conditions: [{type: Ready, a: 1}], b: 2}")));
}

TEST_F(ControllerTest, TheRecorderNeverOverwritesANewerVersion) {
  server_.ThenRefuse(409, "Conflict");
  server_.ThenOk(Dump(Application("5", nullptr)));
  ON_LOOP(loop_) { EXPECT_TRUE(kube::IsConflict((co_await Record()).status())); };
  EXPECT_EQ(store_.Get("ns/pi")->meta.version, "5");
  EXPECT_THAT(told_, ElementsAre());
}

TEST_F(ControllerTest, NothingIsReconciledUntilEveryCacheIsFilled) {
  ApplicationController controller(loop_.executor(), &kApache, &client_, {});
  controller.loop().Watch({"ns"});
  server_.ThenOk(R"({"metadata":{"resourceVersion":"1"},"items":[)" + Dump(Application("1", nullptr)) + "]}");
  ON_LOOP(loop_) {
    Spawn(loop_.executor(), controller.loop().Lead());
    co_await server_.UntilOverrun();
    co_await RunBlocking([] {});
  };
  EXPECT_FALSE(controller.loop().Readiness().ok());
  for (const kube::Request& request : server_.requests) EXPECT_EQ(request.method, "GET");
}

}  // namespace
}  // namespace spark_operator::controllers
