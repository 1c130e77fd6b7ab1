#include "steps/application/ending/retries.h"
#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

using enum State;

Given ReadingLogs(std::initializer_list<State> states, const observers::Pod& pod) {
  return Given(states).Pod(pod).And([](Snapshot& s) { s.settings.reads_causes = s.settings.keeps_logs = true; });
}

std::function<void(Snapshot&)> WithDriverLog(const std::string& log) {
  return [log](Snapshot& s) { s.driver_log = std::make_shared<LogTail>(log, log); };
}

TEST(Logs, AreReadOnlyOfAFailureAndKeptBeforeAnythingIsDeleted) {
  const Given failing = ReadingLogs({kRunningHealthy}, observers::Finished(1));
  const Given failed = ReadingLogs({kFailed}, observers::Finished(1));
  const Given inherited = failing.And([](Snapshot& s) {
    s.inherited_at = s.now;
    s.failed_executors = {{5, {}, s.now}};
  });
  Check({
      {"success", ReadingLogs({kRunningHealthy}, observers::Finished(0)), "Succeeded"},
      {"after a success", ReadingLogs({kSucceeded}, observers::Finished(0)), "delete-companions"},
      {"failure", failing, "read-log"},
      {"unreadable", failing.And(WithDriverLog("")), "Failed"},
      {"no cause wanted", failing.And([](Snapshot& s) { s.settings.reads_causes = false; }), "Failed"},
      {"keeps what it read", failed.And(WithDriverLog("text")), "keep-logs"},
      {"reads again after a crash", failed, "read-log"},
      {"kept", failed.And([](Snapshot& s) { s.logs_kept = true; }), "delete-companions"},
      {"none wanted", failed.And([](Snapshot& s) { s.settings.keeps_logs = false; }), "delete-companions"},
      {"released", failed.Pod(observers::Finished(1), false), "delete-companions"},
      {"a failed executor comes first",
       failing.And([](Snapshot& s) { s.failed_executors = {{5, {}, s.now}, {7, {}, s.now - absl::Seconds(1)}}; }),
       "read-log:7"},
      {"one from before this process waits", inherited.Pod(observers::Running()), "wait inf"},
      {"until the driver fails", inherited, "read-log:5"},
  });
}

TEST(Logs, AFullHeapRaisesTheMemoryOfItsOwnRole) {
  const auto raises = [](const std::string& where) {
    const Given in = ReadingLogs({kRunningHealthy}, observers::Finished(1))
                         .And([](Snapshot& s) { s.app.retry.raises_memory = true; })
                         .And(WithDriverLog("Exception in thread \"main\" " + where +
                                            "java.lang.OutOfMemoryError: Java heap space"));
    const Status status = Decide(in).status;
    EXPECT_EQ(status.current().cause.reason, Reason::kOutOfMemory);
    return NextRetries(in.app, status).raises;
  };
  EXPECT_EQ(raises(""), (MemoryRaises{.driver = 1}));
  EXPECT_EQ(raises("Lost task 0.3 (host executor 1): "), (MemoryRaises{.executors = 1}));
}

TEST(Logs, AreSearchedForARefusalOnlyWhileExecutorsAreMissing) {
  const Given running = ReadingLogs({kRunningHealthy}, observers::Running());
  const Given is_short = running.And([](Snapshot& s) { s.short_of_executors_since = s.now; });
  const auto read = [&](const std::string& words, int failures) {
    return is_short.After(30).And([&](Snapshot& s) { s.refusal_reading = {words, s.now, failures}; });
  };
  const auto known = [](Snapshot& s) { s.status.waiting = Waiting{{Reason::kExecutorsRefused, "words"}, s.now}; };
  Check({
      {"has them", running, "wait inf"},
      {"just started", is_short, "wait 30s"},
      {"still short", is_short.After(30), "look-for-refusal"},
      {"also while a stray stops",
       is_short.After(30).And([](Snapshot& s) { s.stray = {Deleted(observers::Running(), s.now)}; }),
       "look-for-refusal"},
      {"refused", read("quota", 0), "wait 45s for ExecutorsRefused"},
      {"not refused", read("", 0).And(known), "wait 45s"},
      {"unreadable", read("", 2), "wait 3m"},
      {"after a restart of the operator", is_short.And(known), "wait 30s for ExecutorsRefused"},
      {"they have come", running.And(known), "wait inf"},
  });
}

}  // namespace
}  // namespace spark_operator::steps
