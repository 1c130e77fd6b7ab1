// The words in which the steps' test tables are written.
#pragma once

#include <functional>

#include <gtest/gtest.h>

#include "absl/strings/str_join.h"
#include "observers/testing/pods.h"
#include "steps/application/steps.h"
#include "steps/visit.h"

namespace spark_operator::steps {

// A snapshot, built up in the words of a test case. All its entries are from kNow, and its driver counts as confirmed.
struct Given : Snapshot {
  Given(std::initializer_list<State> states) {
    now = observers::kNow;
    app.has_finalizer = driver_is_confirmed = true;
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
  Given Released() const {
    return And([](Snapshot& s) { s.driver_is_absent = s.companions_deleted = true; });
  }
  Given Deleting() const {
    return And([](Snapshot& s) { s.app.deleting = true; });
  }
  Given Refused(bool permanent = false) const {
    return And(
        [&](Snapshot& s) { s.launch_failure = LaunchFailure{{{Reason::kExceededQuota}, permanent}, 3, s.now, s.now}; });
  }
  Given Executors(int ready, ExecutorThresholds wanted) const {
    return Pod(observers::Running()).And([&](Snapshot& s) {
      s.ready_executors = ready;
      s.app.running_when = wanted;
    });
  }
};

inline std::string NameOf(const Request& any) {
  return Visit(
      any, [](const request::AddFinalizer&) -> std::string { return "+finalizer"; },
      [](const request::NotePolicies&) -> std::string { return "note-policies"; },
      [](const request::RemoveFinalizer&) -> std::string { return "-finalizer"; },
      [](const request::DeleteApplication&) -> std::string { return "delete-app"; },
      [](const request::NoteAdoptedSpec&) -> std::string { return "note-spec"; },
      [](const request::CompleteStatus&) -> std::string { return "complete-status"; },
      [](const request::ReadSparkDefaults&) -> std::string { return "read-defaults"; },
      [](const request::ReadHistory&) -> std::string { return "read-history"; },
      [](const request::RecordRun&) -> std::string { return "record-run"; },
      [](const request::Launch&) -> std::string { return "launch"; },
      [](const request::FindDriver&) -> std::string { return "find"; },
      [](const request::ConfirmDriver&) -> std::string { return "confirm"; },
      [](const request::ReadDriverEvents&) -> std::string { return "read-events"; },
      [](const request::DeleteCompanions&) -> std::string { return "delete-companions"; },
      [](const request::DeletePodGroup&) -> std::string { return "delete-group"; },
      [](const request::HoldDriver&) -> std::string { return "hold-pod"; },
      [](const request::ReleasePod&) -> std::string { return "release-pod"; },
      [](const request::StopContainers&) -> std::string { return "stop-containers"; },
      [](const request::CompletePod&) -> std::string { return "complete-pod"; },
      [](const request::ResumeRestored&) -> std::string { return "resume"; },
      [](const request::TakeBackCompanions&) -> std::string { return "take-companions"; },
      [](const request::TakeBackPod& pod) { return absl::StrCat("take-pod:", pod.attempt); },
      [](const request::ReadNode&) -> std::string { return "read-node"; },
      [](const request::ReadDriverLog&) -> std::string { return "read-log"; },
      [](const request::ReadExecutorLog& log) { return absl::StrCat("read-log:", log.id); },
      [](const request::LookForRefusal&) -> std::string { return "look-for-refusal"; },
      [](const request::LiftGates&) -> std::string { return "lift-gates"; },
      [](const request::KeepLogs&) -> std::string { return "keep-logs"; },
      [](const request::CreateBudget&) -> std::string { return "+budget"; },
      [](const request::WithdrawBudget&) -> std::string { return "withdraw-budget"; },
      [](const request::DeleteBudget&) -> std::string { return "delete-budget"; },
      [](const request::DeletePod& pod) -> std::string { return pod.force ? "force-delete" : "delete-pod"; },
      [](kueue::Request request) { return absl::StrCat("workload:", kueue::NameOf(request)); },
      [](const request::ResizeExecutors& resize) {
        std::string words = "resize";
        for (const auto& pod : resize.pods) absl::StrAppend(&words, ":", pod.name, "=", pod.memory_limit);
        return words;
      });
}

// The new states, then the request, then the wait.
inline std::string Outcome(const Snapshot& in) {
  const Decision decision = Decide(in);
  std::vector<std::string> words;
  for (const Entry& entry : decision.status.history) {
    if (in.status.history.empty() || entry.key > in.status.current().key) words.emplace_back(NameOf(entry.state));
  }
  if (decision.request) words.push_back(NameOf(*decision.request));
  if (decision.wake_at) words.push_back("wait " + absl::FormatDuration(*decision.wake_at - in.now));
  if (decision.status.waiting) words.push_back(absl::StrCat("for ", decision.status.waiting->cause.reason));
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
