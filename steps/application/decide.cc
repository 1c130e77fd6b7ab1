// The table that picks steps by status, and the loop that applies their results.

#include <array>
#include <span>

#include "absl/strings/str_cat.h"
#include "steps/application/ending/restart.h"
#include "steps/application/ending/retries.h"
#include "steps/application/launch/admission.h"
#include "steps/application/launch/gates.h"
#include "steps/application/launch/task_try.h"
#include "steps/application/launch/workload.h"
#include "steps/application/live/budget.h"
#include "steps/application/live/executors.h"
#include "steps/application/live/interrupt.h"
#include "steps/application/live/limits.h"
#include "steps/application/live/logs.h"
#include "steps/application/live/lost_node.h"
#include "steps/application/sizing/shrunken.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

using Step = StepResult (*)(const Snapshot&);

std::span<const Step> StepsFor(State state, bool deleting) {
  static constexpr std::array kDeleting = {DropBudgetStep, LostNodeStep, StrayStep, HistoryStep, DeletionStep};
  static constexpr std::array kInitializing = {
      RestoreStep, CancelStep,       AwaitQueueStep, DropBudgetStep, LostNodeStep, StrayStep,
      TaskTryStep, DropWorkloadStep, SuspendStep,    ValidateStep,   LimitStep,    InitStep,
      PolicyStep,  FailedLaunchStep, SizeStep,       QueueStep,      KueueStep,    LaunchStep};
  static constexpr std::array kLive = {RestoreStep,   ExecutorLogStep, CancelStep,  LimitStep,  LostNodeStep,
                                       FinalizerStep, ObserveStep,     RefusalStep, StrayStep,  InterruptStep,
                                       TaskTryStep,   RunningStep,     AdoptStep,   BudgetStep, TimeoutStep};
  static constexpr std::array kStopping = {RestoreStep, DropBudgetStep, LostNodeStep, FinalizerStep,
                                           StrayStep,   KeepLogsStep,   HistoryStep,  InterruptStep,
                                           CancelStep,  SuspendedStep,  CleanupStep};
  static constexpr std::array kTerminated = {RestoreStep, DropBudgetStep, LostNodeStep,
                                             StrayStep,   InterruptStep,  TerminatedStep};
  if (deleting) return kDeleting;
  switch (PhaseOf(state)) {
    case Phase::kInitializing:
      return kInitializing;
    case Phase::kStarting:
    case Phase::kRunning:
      return kLive;
    case Phase::kStopping:
      return kStopping;
    case Phase::kTerminated:
      break;
  }
  return kTerminated;
}

bool HasLiveDriver(State state) { return PhaseOf(state) == Phase::kStarting || PhaseOf(state) == Phase::kRunning; }

// Proceed if no step has anything to do.
StepResult FirstResult(const Snapshot& in) {
  for (const Step step : StepsFor(in.status.current().state, in.app.deleting)) {
    if (StepResult result = step(in); !std::holds_alternative<Proceed>(result)) return result;
  }
  return Proceed{};
}

void Accept(Status& status, absl::Time now) {
  Append(status, State::kSubmitted, now, {.message = "The application was accepted."});
}

// An edited spec is a new run, with its own counts and deadline.
void ForgetRun(Status& status) {
  status.totals = {};
  status.retries = {};
  status.first_launch.reset();
}

// Until its driver exists, an attempt runs whatever the spec says at the moment.
void FollowSpec(Status& status, const std::string& digest) {
  if (!status.spec_digest.empty() && status.spec_digest != digest) ForgetRun(status);
  status.spec_digest = digest;
}

// Keeps what the retry policy needs to know of the ending, and says so in the message if that rules a retry out.
void NoteEnding(Snapshot& in, const MoveTo& move) {
  in.status.retries.was_disrupted = move.state == State::kDriverEvicted;
  in.status.retries.exit_code = move.exit_code;
  in.status.retries.full_heap = move.full_heap;
  if (SizingOfAttempt(in.status) != nullptr) {
    if (in.driver && in.driver->pod.measurement) in.status.usage.measured = *in.driver->pod.measurement;
    Status with_failures = in.status;
    with_failures.executor_failures = WithFailures(in.status.executor_failures, in.failed_executors);
    if (UsesSizingRetry(with_failures)) return;
  }
  const FinalBecause why = WhyFinal(in.app, in.status);
  if (why == FinalBecause::kNotFinal) return;
  const std::string sentence =
      why == FinalBecause::kExitCodeIsListed
          ? "That exit code is listed as final."
          : absl::StrCat("No retry for a disruption is left of ", *in.app.retry.disruptions, ".");
  const auto& [reason, message] = move.cause;
  SetCause(in.status, {reason, absl::StrCat(message, message.ends_with('.') ? " " : ". ", sentence)});
}

// Status names the pod, so that no copy of it can decide the attempt. A restored driver may be a later attempt's.
void NoteLaunch(Status& status, const Driver& driver, const QueueTerms& terms) {
  if (terms.any()) status.queue = {terms, driver.demand.value_or(Demand())};
  status.driver_uid = driver.is_foreign ? "" : driver.uid;
  status.attempt.id = std::max(status.attempt.id, driver.attempt);
  NoteLaunchedSizing(status, driver.sizing.get());
}

// A driver that the watch cannot see is read on a timer, which slows down as the attempt goes on.
Wait WithUnwatchedDriver(const Snapshot& in, Wait wait) {
  if (!in.driver || !in.driver->unwatched || in.status.phase() == Phase::kTerminated) return wait;
  const absl::Duration pause = std::clamp(in.now - in.status.current().at, absl::Seconds(1), absl::Seconds(30));
  wait.until = std::min(wait.until, in.now + pause);
  if (!wait.cause) wait.cause = RefusedRequest(*in.driver->unwatched);
  return wait;
}

// These apply one step's result. They return nothing if the steps are to run again before status is stored.

std::optional<Decision> Apply(Snapshot& in, const MoveTo& move) {
  const bool attach = move.attach_driver_status && in.driver;
  const std::optional<Cause> held_edit = HeldEdit(in);
  Append(in.status, move.state, in.now, move.cause, attach ? in.driver->status : "");
  if (held_edit) SetWaiting(in.status, held_edit, in.now);
  if (move.state == State::kDriverRequested) NoteLaunch(in.status, *in.driver, in.queue_terms);
  if (!move.warnings.empty()) SetWarnings(in.status, move.warnings);
  if ((in.app.retry.any() || in.status.sizing) && PhaseOf(move.state) == Phase::kStopping) NoteEnding(in, move);
  CountSubmission(in.app.restart, in.status);
  // A driver's progress goes out in one write. An outcome is stored before anything is done about it.
  if (HasLiveDriver(move.state)) return std::nullopt;
  return Decision();
}

std::optional<Decision> Apply(Snapshot& in, const Restart& restart) {
  in.status.retries = NextRetries(in.app, in.status);
  if (in.status.current().state == State::kSuperseded) ForgetRun(in.status);
  BeginAttempt(in.status, restart.next, in.now, restart.cause, in.settings.trim_history, restart.first);
  FollowSpec(in.status, in.app.spec_digest);
  if (restart.cause.reason == Reason::kSuspended) SetWaiting(in.status, restart.cause, in.now);
  return Decision();
}

std::optional<Decision> Apply(Snapshot& in, const Admit& admit) {
  SetWaiting(in.status, admit.cause, in.now, Admission::kAdmitted);
  RecordQueue(in);
  return Decision();
}

std::optional<Decision> Apply(Snapshot& in, const StoreSizing& store) {
  in.status.sizing = store.sizing;
  return Decision();
}

std::optional<Decision> Apply(Snapshot& in, Wait wait) {
  // These have timers that run whatever is being waited for.
  wait = WithUnwatchedDriver(in, WithLostNode(in, std::move(wait)));
  if (!in.app.deleting) {
    for (const absl::Time deadline : {DeadlineOf(in.app, in.status), TaskGivesUpAt(in.app, in.status)}) {
      if (in.status.phase() < Phase::kStopping && deadline > in.now) wait.until = std::min(wait.until, deadline);
    }
    if (HasLiveDriver(in.status.current().state)) {
      wait = WithWorkloadRetry(in, WithBudgetRetry(in, WithExecutorRefusal(in, std::move(wait))));
      if (!wait.cause) wait.cause = DeferredSuspension(in);
    }
    if (!wait.cause || in.status.phase() >= Phase::kStopping)
      wait.cause = HeldEdit(in).or_else([&] { return wait.cause; });
    wait = WithHeldExecutors(in, std::move(wait));
  }
  // The steps run again after the Workload's upkeep, to show its failure.
  if (std::optional<Request> upkeep = WorkloadUpkeep(in)) return Decision{.request = std::move(upkeep)};
  SetWaiting(in.status, wait.cause, in.now, wait.admission, wait.position);
  RecordQueue(in);
  in.status.held_executors = HeldExecutors(in);
  return Decision{.request = GateStep(in).or_else([&] { return ResizeStep(in); }), .wake_at = wait.until};
}

std::optional<Decision> Apply(Snapshot& in, Proceed) { return Apply(in, Wait()); }
std::optional<Decision> Apply(Snapshot&, Postpone postpone) { return Decision{.wake_at = postpone.until}; }
std::optional<Decision> Apply(Snapshot&, const Request& request) { return Decision{.request = request}; }

// Changes the snapshot's status, and returns the rest of the decision.
Decision RunSteps(Snapshot& in) {
  Status& status = in.status;
  const bool unwritten = status.history.empty();
  if (unwritten) Accept(status, in.now);
  if (status.phase() == Phase::kInitializing)
    FollowSpec(status, in.driver ? in.driver->spec_digest : in.app.spec_digest);
  // A restored driver has a new uid.
  if (in.driver && !status.driver_uid.empty() && in.app.is_held_by_restore()) status.driver_uid = in.driver->uid;
  for (;;) {
    TrackFirstLaunch(in.app, status);
    const StepResult result = FirstResult(in);
    std::optional<Decision> decision = std::visit([&](const auto& each) { return Apply(in, each); }, result);
    if (!decision) continue;
    // Submitted alone is not worth a write, if more is about to happen.
    const bool goes_on = std::holds_alternative<Request>(result) || std::holds_alternative<Postpone>(result);
    if (unwritten && goes_on && status.history.size() == 1) status.history.clear();
    return *std::move(decision);
  }
}

}  // namespace

Decision Decide(Snapshot snapshot) {
  // Once the attempt has ended, executors fail only because their driver has gone.
  const bool counts_failures = snapshot.status.phase() < Phase::kStopping;
  ExcuseFailuresOfShutdown(snapshot);
  ExplainFailedExecutor(snapshot);
  Decision decision = RunSteps(snapshot);
  decision.may_skip_refused_status = snapshot.app.deleting;
  Status& status = decision.status = std::move(snapshot.status);
  TrackFirstLaunch(snapshot.app, status);
  if (!decision.records_executors()) return decision;
  if (snapshot.app.executor_report == ExecutorReport::kListEach)
    TrackExecutors(status, snapshot.executors, snapshot.settings.listed_executors);
  if (counts_failures)
    status.executor_failures = WithFailures(std::move(status.executor_failures), std::move(snapshot.failed_executors),
                                            std::move(snapshot.unfailed_executors));
  return decision;
}

Status ExplainRefusal(const Snapshot& in, const Refusal& refusal) {
  Status status = in.status;
  if (status.history.empty()) {
    Accept(status, in.now);
    FollowSpec(status, in.app.spec_digest);
  }
  SetWaiting(status, RefusedRequest(refusal), in.now);
  return status;
}

}  // namespace spark_operator::steps
