// Cases that the recorded logs lack. operator/pods/log_tail_test.cc has those.

#include "observers/log/root_cause.h"

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "observers/log/explain.h"
#include "observers/testing/pods.h"

namespace spark_operator::observers {
namespace {

const std::string kTopLevelTraceback =
    "Traceback (most recent call last):\n  File \"/job/etl.py\", line 3, in <module>\n    load()\n"
    "  File \"/usr/lib/python3.12/json.py\", line 9, in load\nValueError: no rows\n";
const std::string kAborted =
    "Exception in thread \"main\" org.apache.spark.SparkException: Job aborted due to stage failure: Task 0 failed 4 "
    "times, most recent failure: Lost task 0.3 in stage 0.0 (TID 3) ";
const std::string kShutdownRecord = "26/01/01 00:00:00 INFO ShutdownHookManager: Shutdown hook called\n";
const std::string kQuotaRefusal =
    "io.fabric8.kubernetes.client.KubernetesClientException: Failure executing: POST at: "
    "https://k/api/v1/namespaces/a/pods. Message: pods \"pi-exec-7\" is forbidden: exceeded quota: q. Received status: "
    "Status(code=403).\n\tat a.B.c(B.java:1)\n";

std::string RootText(const std::string& log, int exit_code = 1) {
  return FindRootCause(log, exit_code).value_or(RootCause{.text = "none"}).text;
}

TEST(RootCause, CountsOnlyATracebackThatEndedTheScript) {
  const std::string cause = "ValueError: no rows (etl.py, line 3)";
  EXPECT_EQ(RootText(kTopLevelTraceback + kShutdownRecord), cause);
  EXPECT_EQ(RootText(kTopLevelTraceback + kShutdownRecord + "java.io.IOException\n\tat a.B.c(B.java:1)\n"), cause);
  EXPECT_EQ(RootText(kTopLevelTraceback, 2), "none");
  EXPECT_EQ(RootText(kTopLevelTraceback + "26/01/01 00:00:00 INFO SparkContext: Starting job: count\n"), "none");
  EXPECT_EQ(RootText(kTopLevelTraceback + kShutdownRecord + "gave up\n"), "gave up");
  EXPECT_EQ(RootText("ERROR:root:trouble\n" + kTopLevelTraceback + "gave up\n"), "gave up");
  EXPECT_EQ(RootText("Traceback (most recent call last):\n  File \"a.py\", line 1, in f\nKeyError: 1\n"), "none");
}

TEST(RootCause, ReadsATracebackThatSparksLogInterruptsOrFollows) {
  const std::string lost_executor =
      "26/01/01 00:00:00 ERROR TaskSchedulerImpl: Lost executor 2 on 10.0.0.5: \n"
      "The executor with id 2 exited with exit code 137.\nThe API gave the following brief reason: Evicted\n\n"
      "The API gave the following container statuses:\n\n\t container name: spark\n";
  const std::string killed_task =
      "26/01/01 00:00:00 WARN TaskSetManager: Lost task 1.0 in stage 0.0 (TID 1) (h executor 1): TaskKilled (Stage "
      "cancelled: Job aborted due to stage failure\n\tat a.B.c(B.java:1)\n\nDriver stacktrace:)\n";
  const std::string notice = "Using Spark's default log4j profile: org/apache/spark/log4j2-defaults.properties\n";
  for (const std::string& record : {kShutdownRecord, lost_executor, killed_task, notice, notice + kShutdownRecord}) {
    std::string interrupted = kTopLevelTraceback;
    interrupted.insert(interrupted.find("    load"), record);
    EXPECT_EQ(RootText(interrupted), "ValueError: no rows (etl.py, line 3)") << record;
    EXPECT_EQ(RootText(kTopLevelTraceback + record), "ValueError: no rows (etl.py, line 3)") << record;
    EXPECT_EQ(RootText("no input\n" + record), "no input") << record;
    EXPECT_EQ(RootText("Error: Failed to load class a.B.\n" + record, 101), "Failed to load class a.B.") << record;
  }
}

TEST(RootCause, IsBoundedWhereverTheLogIsCut) {
  const std::string log = kQuotaRefusal + kTopLevelTraceback + "Exception in thread \"main\" " + std::string(2000, 'x');
  for (size_t at = 0; at < 700; ++at) {
    for (const std::string& part : {log.substr(at), log.substr(0, at)}) {
      EXPECT_LT(RootText(part).size() + FindLastException(part).size() + FindExecutorRefusal(part).size(), 1024);
    }
  }
}

TEST(RootCause, TellsWhoseHeapIsFull) {
  using enum RootCause::Kind;
  const std::string error = "java.lang.OutOfMemoryError: Java heap space";
  const std::pair<std::string, RootCause::Kind> cases[] = {
      {kAborted + "(10.0.0.5 executor 2): " + error, kExecutorHeapFull},
      {kAborted + "(host executor driver): " + error, kDriverHeapFull},
      {kAborted + "(h executor 2): ExecutorLostFailure Reason:\nIt exited with exit code 52(JVM OOM).",
       kExecutorHeapFull},
      {kAborted + "(h executor 2): ExecutorLostFailure Reason:\nIt exited with exit code 137.", kExecutorLost},
      {"Exception in thread \"task-result-getter-0\" " + error + "\n" + kTopLevelTraceback, kDriverHeapFull},
      {"Terminating due to " + error, kDriverHeapFull},
      {"Exception in thread \"main\" java.lang.OutOfMemoryError: unable to create native thread", kException},
      {error + "\n\tat a.B.c(B.java:1)\n" + kTopLevelTraceback, kException}};
  for (const auto& [log, kind] : cases) EXPECT_EQ(FindRootCause(log, 1).value().kind, kind) << log;
}

TEST(RootCause, LooksBehindWhatADyingExecutorSays) {
  using enum RootCause::Kind;
  const std::string error = "java.lang.OutOfMemoryError: Java heap space";
  const std::string full_heap =
      "26/01/01 00:00:00 WARN TaskSetManager: Lost task 0.0 in stage 0.0 (TID 0) (h executor 1): " + error + "\n";
  const std::string rejected =
      "(h executor 2): java.util.concurrent.RejectedExecutionException: Task "
      "org.apache.spark.executor.Executor$TaskRunner@7474efa rejected from java.util.concurrent.ThreadPoolExecutor";
  const std::pair<std::string, RootCause::Kind> cases[] = {
      {full_heap + kAborted + rejected, kExecutorHeapFull},
      {kAborted + rejected, kExecutorLost},
      {full_heap + kAborted + "(h executor 1): java.io.IOException: Filesystem closed", kExecutorHeapFull},
      {full_heap + kAborted + "(h executor 12): java.io.IOException: Filesystem closed", kException},
      {kAborted + "(h executor 2): java.util.concurrent.RejectedExecutionException: Task my.Upload", kException},
      {full_heap + kTopLevelTraceback, kException}};
  for (const auto& [log, kind] : cases) EXPECT_EQ(FindRootCause(log, 1).value().kind, kind) << log;
  EXPECT_EQ(RootText(full_heap + kAborted + rejected), error);
}

TEST(RootCause, FindsARefusalUntilAnExecutorHasComeSince) {
  EXPECT_EQ(FindExecutorRefusal(kQuotaRefusal + kShutdownRecord), "exceeded quota: q");
  EXPECT_EQ(FindExecutorRefusal(kQuotaRefusal + "26/01/01 00:00:00 INFO Endpoint: Registered executor 1\n"), "");
  EXPECT_EQ(FindExecutorRefusal(kTopLevelTraceback), "");
}

TEST(WithRootCause, PrefersAnExceptionToTheTerminationMessageAndThatToTheLastOutput) {
  const auto explained = [](int code, const std::string& message, const FailureEvidence& evidence) {
    Pod pod = Finished(code);
    pod.containers[0].exit->cause.message = message;
    pod.exception = "org.apache.spark.SparkUserAppException: User application exited with 1";
    const Cause cause = WithRootCause(DriverEnding(pod).value(), pod, evidence).cause;
    return absl::StrCat(cause.reason, "|", cause.message.substr(cause.message.find("): ") + 3));
  };
  EXPECT_EQ(explained(1, "bye", {kTopLevelTraceback}),
            "Error|ValueError: no rows (etl.py, line 3). Termination message: bye");
  EXPECT_EQ(explained(1, "bye", {"text\n"}), "Error|bye");
  EXPECT_EQ(explained(1, "", {"text\n"}), "Error|its last output was \"text\"");
  EXPECT_THAT(explained(137, "", {"text\n"}), testing::Not(testing::HasSubstr("text")));
  EXPECT_EQ(explained(1, "", {kQuotaRefusal}), "ExecutorsRefused|exceeded quota: q");
  EXPECT_EQ(explained(11, "", {"", Cause{Reason::kOutOfMemory, "Executor 3 exited."}}),
            "OutOfMemory|an executor's heap is full. Executor 3 exited.");
  EXPECT_THAT(explained(52, "", {}), testing::StartsWith("OutOfMemory|"));
}

}  // namespace
}  // namespace spark_operator::observers
