#include "operator/report/run.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "operator/apis/registry/registry.h"
#include "operator/base/yaml.h"
#include "operator/report/text.h"

namespace spark_operator::report {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::Pair;

Run RunOf(std::string_view group, const std::string& status) {
  const apis::ApiGroup& found = *std::ranges::find(apis::DefaultApiGroups(), group, &apis::ApiGroup::name);
  Json application = ParseYaml("metadata: {name: pi, namespace: team, uid: app}\nstatus: " + status).value();
  application["apiVersion"] = found.applications()->dialect->names().api_version;
  return DescribeRun(found, application);
}

// A status of Apache's API with these transitions.
std::string History(const std::vector<std::string>& entries, const std::string& more = "") {
  std::string text = "{stateTransitionHistory: {";
  for (size_t i = 0; i < entries.size(); ++i)
    absl::StrAppend(&text, "'", i, "': {currentStateSummary: ", entries[i], "}, ");
  return absl::StrCat(text, "}, currentState: {currentStateSummary: ", entries.back(), "}, ", more, "}");
}

std::vector<std::string> Timeline(const Run& run) {
  std::vector<std::string> lines;
  lines.reserve(run.timeline.size());
  for (const apis::Transition& each : run.timeline)
    lines.push_back(absl::StrCat(each.attempt, " ", each.state, " ", CauseText(each.cause)));
  return lines;
}

Json PodOf(const std::string& name, const std::string& owner, const std::string& executor_id, const char* phase) {
  Json pod = ParseYaml("{spec: {nodeName: n1, containers: [{name: spark}]}}").value();
  pod["metadata"] = {{"name", name}, {"uid", name}, {"ownerReferences", Json::array({Json{{"uid", owner}}})}};
  if (!executor_id.empty()) pod["metadata"]["labels"] = {{"spark-role", "executor"}, {"spark-exec-id", executor_id}};
  pod["status"]["phase"] = phase;
  return pod;
}

TEST(RunReport, HasTheSameOutcomeAndDiagnosisInBothApis) {
  const std::string queued =
      "queuePosition: 3, conditions: [{type: Waiting, status: 'True', reason: Queued, message: No room.}]";
  const struct {
    std::string apache;
    std::string kubeflow;
    Outcome outcome;
    const char* diagnosis;
  } cases[] = {
      {"{}", "{}", Outcome::kUnfinished, ""},
      {History({"Submitted"}, queued), "{applicationState: {state: PENDING_RERUN}, " + queued + "}",
       Outcome::kUnfinished, "Queued: No room."},
      {History({"DriverRequested", "RunningHealthy"}), "{applicationState: {state: RUNNING}}", Outcome::kUnfinished,
       ""},
      {History({"Succeeded", "ResourceReleased"}), "{applicationState: {state: COMPLETED}}", Outcome::kSucceeded, ""},
      {History({"Failed, reason: OOMKilled, message: Too big."}),
       "{applicationState: {state: FAILING, errorMessage: Too big.}, reason: OOMKilled}", Outcome::kUnfinished,
       "OOMKilled: Too big."},
      {History({"Failed, reason: OOMKilled, message: Too big.", "ResourceReleased"}),
       "{applicationState: {state: FAILED, errorMessage: Too big.}, reason: OOMKilled}", Outcome::kFailed,
       "OOMKilled: Too big."},
      {History({"Failed, reason: OOMKilled, message: Too big.", "ScheduledToRestart", "RunningHealthy"}),
       "{applicationState: {state: RUNNING}, previousAttempts: [{state: FAILING, reason: OOMKilled, message: Too "
       "big.}]}",
       Outcome::kUnfinished, "OOMKilled: The last attempt failed. Too big."},
  };
  for (const auto& c : cases) {
    for (const report::Run& run : {RunOf("apache", c.apache), RunOf("kubeflow", c.kubeflow)}) {
      EXPECT_EQ(run.outcome, c.outcome) << run.group << ": " << c.apache;
      EXPECT_EQ(CauseText(run.diagnosis), c.diagnosis) << run.group << ": " << c.apache;
    }
  }
}

TEST(RunReport, ARunThatIsReleasedWithNoEndingWasDeleted) {
  EXPECT_EQ(RunOf("apache", History({"RunningHealthy", "ResourceReleased"})).outcome, Outcome::kDeleted);
}

TEST(RunReport, OnApachesUpstreamCrdTheStatesMessageIsTheDiagnosis) {
  const std::vector<std::string> entries = {"DriverRequested, message: Some text."};
  EXPECT_EQ(RunOf("apache", History(entries)).diagnosis.message, "Some text.");
  EXPECT_EQ(RunOf("apache", History(entries, "conditions: []")).diagnosis.message, "");
}

TEST(RunReport, NumbersTheAttemptsOfApachesTimeline) {
  const report::Run run =
      RunOf("apache", History({"DriverRequested", "Failed, message: Died.", "ScheduledToRestart", "DriverReady"},
                              "currentAttemptSummary: {attemptInfo: {id: 1}}, conditions: [{type: Waiting, "
                              "status: 'True', reason: Unschedulable, message: No room.}]"));
  EXPECT_EQ(run.attempts, 2);
  EXPECT_THAT(Timeline(run), ElementsAre("1 DriverRequested ", "1 Failed Died.", "2 ScheduledToRestart ",
                                         "2 DriverReady ", "2 DriverReady Unschedulable: No room."));
}

TEST(RunReport, RebuildsKubeflowsTimelineFromItsAttempts) {
  const report::Run run = RunOf("kubeflow", R"({applicationState: {state: RUNNING},
      submissionID: 00000000-0000-8002-b000-000000000000, driverInfo: {podName: d, webUIAddress: '10.0.0.1:4040'},
      previousAttempts: [{number: 1, state: SUBMISSION_FAILED, message: Refused.},
                         {number: 2, state: FAILING, message: Died.}]})");
  EXPECT_THAT(Timeline(run),
              ElementsAre("1 SUBMISSION_FAILED Refused.", "2 SUBMITTED Created the driver pod.", "2 FAILING Died.",
                          "3 SUBMITTED Created the driver pod.", "3 RUNNING The last attempt failed. Died."));
  EXPECT_EQ(run.ui.service, "10.0.0.1:4040");
}

TEST(RunReport, TakesOnlyItsOwnPodsWithExecutorsInNumericOrder) {
  report::Run run = RunOf("kubeflow", "{applicationState: {state: RUNNING}, executorState: {e1: FAILED, e2: RUNNING}}");
  AddPods(run, {PodOf("e10", "driver", "10", "Pending"), PodOf("e2", "driver", "2", "Running"),
                PodOf("driver", "app", "", "Running"), PodOf("namesake", "other", "", "Running"),
                PodOf("old", "earlier-driver", "1", "Running")});
  ASSERT_TRUE(run.driver.has_value());
  EXPECT_EQ(run.driver->name, "driver");
  EXPECT_THAT(run.executors, ElementsAre(Field(&Pod::log_container, "spark"), Field(&Pod::log_container, "")));
  EXPECT_THAT(run.executors, ElementsAre(Field(&Pod::executor_id, "2"), Field(&Pod::executor_id, "10")));
  EXPECT_THAT(run.gone_executors, ElementsAre(Pair("e1", "FAILED")));
}

TEST(RunReport, PrintsAsStatusAndAsList) {
  const absl::Time now = absl::UnixEpoch() + absl::Minutes(5);
  report::Run run = RunOf("kubeflow", R"({applicationState: {state: FAILED, errorMessage: Too big.}, reason: OOMKilled,
      terminationTime: '1970-01-01T00:04:00Z'})");
  AddPods(run, {PodOf("driver", "app", "", "Failed")});
  AddEvents(run, {{"Normal", "Ended", "It ended.", now - absl::Seconds(5)}},
            {{"Normal", "Pulled", "Left out.", now}, {"Warning", "BackOff", "No image.", now - absl::Seconds(9), 2}});
  EXPECT_EQ(StatusText(run, now), R"(Name:        pi
Namespace:   team
API:         sparkoperator.k8s.io/v1beta2
State:       FAILED
Outcome:     Failed
Attempts:    1
Diagnosis:   OOMKilled: Too big.
Driver:      driver (Failed on n1)

Timeline:
  TIME                   ATTEMPT   STATE    DETAIL
  1970-01-01T00:04:00Z   1         FAILED   OOMKilled: Too big.

Executors: none

Events:
  AGE       TYPE      REASON    MESSAGE
  9s (x2)   Warning   BackOff   The driver pod: No image.
  5s        Normal    Ended     It ended.
)");
  EXPECT_EQ(ListText({&run, 1}, {}, now),
            "NAME   API        STATE    OUTCOME   REASON      POSITION   ATTEMPTS   AGE\n"
            "pi     kubeflow   FAILED   Failed    OOMKilled              1          5m\n");
}

}  // namespace
}  // namespace spark_operator::report
