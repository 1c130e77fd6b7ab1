// The words in which the steps' test tables are written.
#pragma once

#include <functional>

#include <gtest/gtest.h>

#include "absl/strings/str_join.h"
#include "observers/testing/pods.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {

// A snapshot, built up in the words of a test case. All its entries are from kNow.
struct Given : Snapshot {
  Given(std::initializer_list<State> states) {
    now = observers::kNow;
    app.has_finalizer = true;
    for (const State state : states) Append(status, state, observers::kNow, {});
  }
  Given And(const std::function<void(Snapshot&)>& change) const {
    Given changed = *this;
    change(changed);
    return changed;
  }
  Given After(int seconds) const {
    return And([&](Snapshot& s) { s.now += absl::Seconds(seconds); });
  }
  Given Pod(const observers::Pod& pod, bool finalizer = true) const {
    return And([&](Snapshot& s) { s.driver = Driver{.pod = pod, .has_finalizer = finalizer}; });
  }
  Given Swept() const {
    return And([](Snapshot& s) { s.driver_is_absent = s.companions_deleted = true; });
  }
  Given Deleting() const {
    return And([](Snapshot& s) { s.app.deleting = true; });
  }
  Given Refused(bool permanent = false) const {
    return And([&](Snapshot& s) { s.launch_failure = LaunchFailure{{"Quota", ""}, permanent, 3, s.now, s.now}; });
  }
  Given Executors(int ready, ExecutorThresholds wanted) const {
    return Pod(observers::Running()).And([&](Snapshot& s) {
      s.ready_executors = ready;
      s.app.executors = wanted;
    });
  }
};

// The new states, then the action or the wait.
inline std::string Outcome(const Snapshot& in) {
  constexpr const char* kActions[] = {
      "+finalizer",      "-finalizer",    "delete-app",   "launch",        "read",       "sweep",
      "release-pod",     "delete-pod",    "force-delete", "stop-sidecars", "hold-pod",   "+budget",
      "withdraw-budget", "delete-budget", "note-spec",    "delete-group",  "read-events"};
  const Decision decision = Decide(in);
  std::vector<std::string> words;
  for (const Entry& entry : decision.status.history) {
    if (in.status.history.empty() || entry.key > in.status.current().key) words.emplace_back(NameOf(entry.state));
  }
  if (decision.action) words.emplace_back(kActions[static_cast<int>(decision.action->kind)]);
  if (decision.wake_at) words.push_back("wait " + absl::FormatDuration(*decision.wake_at - in.now));
  if (decision.status.waiting) words.push_back("for " + decision.status.waiting->cause.reason);
  return absl::StrJoin(words, " ");
}

struct Case {
  const char* name;
  Snapshot in;
  const char* want;
};

inline void Check(const std::vector<Case>& cases) {
  for (const Case& c : cases) EXPECT_EQ(Outcome(c.in), c.want) << c.name;
}

}  // namespace spark_operator::steps
