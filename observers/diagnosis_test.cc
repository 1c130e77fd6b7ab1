#include "observers/diagnosis.h"

#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "observers/driver_running.h"
#include "observers/driver_start.h"
#include "observers/testing/pods.h"

namespace spark_operator::observers {
namespace {

std::string Said(const std::optional<Cause>& cause) {
  return cause ? absl::StrCat(cause->reason, " | ", cause->message) : "";
}

Pod Killed(int code, const Cause& cause) {
  Pod pod = Finished(code);
  pod.containers[0].exit->cause = cause;
  pod.containers[0].memory_limit = "896Mi";
  return pod;
}

TEST(Diagnosis, KeepsAnExceptionAndItsRootCause) {
  EXPECT_EQ(SummariseStackTrace(""), "");
  EXPECT_EQ(SummariseStackTrace("\na.B: no\r\n\tat a.B.c(B.java:1)\n"), "a.B: no");
  EXPECT_EQ(SummariseStackTrace("a.B: no\n\tat x\nCaused by: c.D: one\n\tat y\nCaused by: e.F: two\n\t... 3 more"),
            "a.B: no (caused by e.F: two)");
  EXPECT_EQ(SummariseStackTrace("a.B: c.D: one\nCaused by: c.D: one"), "a.B: c.D: one");
  EXPECT_EQ(SummariseStackTrace(std::string(399, 'x') + "é"), std::string(399, 'x') + "...");
}

TEST(Diagnosis, ExplainsAnExit) {
  Pod thrown = Killed(1, {Reason::kError, ""});
  thrown.exception = "a.B: no";
  EXPECT_EQ(Said(DriverEnding(thrown)->cause), "Error | The driver exited with code 1 (Error): a.B: no");
  thrown.containers[0].exit->cause.message = "its own words\n";
  EXPECT_EQ(Said(DriverEnding(thrown)->cause), "Error | The driver exited with code 1 (Error): its own words");
  EXPECT_EQ(Said(DriverEnding(Killed(137, {Reason::kOOMKilled, ""}))->cause),
            "OOMKilled | The driver exited with code 137 (OOMKilled): it ran out of memory, with a limit of 896Mi.");
  EXPECT_EQ(DriverEnding(thrown)->exit_code, 1);
  EXPECT_EQ(DriverEnding(With(Pending(), Container::Role::kInit, 3))->exit_code, std::nullopt);
}

TEST(Diagnosis, TellsDisruptionsApart) {
  const std::pair<const char*, const char*> cases[] = {
      {"EvictionByEvictionAPI", "It was evicted from its node n1 (EvictionByEvictionAPI): why"},
      {"PreemptionByScheduler", "It was preempted on its node n1 (PreemptionByScheduler): why"},
      {"DeletionByTaintManager", "It lost its node n1 (DeletionByTaintManager): why"},
      {"DeletionByPodGC", "It lost its node n1 (DeletionByPodGC): why"},
      {"Other", "It was disrupted on its node n1 (Other): why"}};
  for (const auto& [reason, want] : cases)
    EXPECT_EQ(DisruptionCause("It", {.node = "n1"}, {Reason::Named(reason), "why"}).message, want);
}

TEST(Diagnosis, NamesWhatIsMissing) {
  Pod pod = Waiting(Reason::Named("CreateContainerConfigError"));
  pod.containers[0].waiting->message = R"(secret "keys" not found)";
  EXPECT_EQ(Said(DriverObstacle(pod)),
            R"(MissingSecret | The driver cannot start (CreateContainerConfigError): Secret "keys" not found.)");
  pod.containers[0].waiting->message = "couldn't find key a in Secret n/keys";
  EXPECT_EQ(DriverObstacle(pod)->reason, Reason::Named("CreateContainerConfigError"));
  pod.unscheduled = {Reason::kUnschedulable,
                     R"(0/1 nodes are available: persistentvolumeclaim "data" not found. more)"};
  EXPECT_EQ(DriverObstacle(pod)->reason, Reason::kMissingClaim);
  pod.unscheduled->message = R"(persistentvolumeclaim "data" is being deleted)";
  EXPECT_EQ(DriverObstacle(pod)->reason, Reason::kUnschedulable);
}

TEST(Diagnosis, TakesTheLatestEventThatStillHolds) {
  std::vector<PodEvent> events = {{{Reason::Named("Scheduled"), ""}, kNow}};
  EXPECT_EQ(Said(ObstacleInEvents(events)), "");
  events.push_back({{Reason::kFailedMount, R"(for volume "v" : configmap "c" not found)"}, kNow + absl::Seconds(2)});
  events.push_back({{Reason::kFailedAttachVolume, "in use"}, kNow + absl::Seconds(1)});
  EXPECT_EQ(ObstacleInEvents(events)->reason, Reason::kMissingConfigMap);
  events.back().at += absl::Seconds(2);
  EXPECT_EQ(Said(ObstacleInEvents(events)),
            "FailedAttachVolume | The driver cannot start (FailedAttachVolume): in use");
  events.push_back({{Reason::kPulling, ""}, kNow + absl::Seconds(3)});
  EXPECT_EQ(Said(ObstacleInEvents(events)), "");
}

TEST(Reason, KeepsTheNameOfOneThatItDoesNotList) {
  EXPECT_EQ(Reason::Named("OOMKilled"), Reason::kOOMKilled);
  EXPECT_EQ(Reason::Named(""), Reason::kNone);
  EXPECT_EQ(Reason::Named("OutOfcpu").code(), Reason::kOther);
  EXPECT_EQ(Reason::Named("OutOfcpu").name(), "OutOfcpu");
  EXPECT_NE(Reason::Named("OutOfcpu"), Reason::Named("OutOfmemory"));
  for (int code = Reason::kOther + 1; code <= Reason::kUnschedulable; ++code) {
    const Reason reason = static_cast<Reason::Code>(code);
    EXPECT_EQ(Reason::Named(reason.name()), reason);
  }
}

}  // namespace
}  // namespace spark_operator::observers
