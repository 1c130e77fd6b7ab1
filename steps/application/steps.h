// The steps, and the table that picks them. Each is a function of its snapshot alone.
#pragma once

#include "steps/application/decision.h"
#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// Runs the steps for the snapshot's status until one of them needs a request or has to wait.
Decision Decide(Snapshot snapshot);

// The status that shows why the server refuses a request. Missing rights or a policy can block one for good.
Status ExplainRefusal(const Snapshot& in, const Refusal& refusal);

// Takes back what was restored from a backup, and launches nothing for a restored application that has no driver.
StepResult RestoreStep(const Snapshot& in);
// Asks whether a silent pod's node is lost, and forces the pod off where the application says so.
StepResult LostNodeStep(const Snapshot& in);
// Lets only one try of a workflow's task run, and none that the task has stopped waiting for.
StepResult TaskTryStep(const Snapshot& in);
// Decides nothing while the queue does not know all its applications.
StepResult AwaitQueueStep(const Snapshot& in);
// Stops a copy of the driver, or one that an earlier attempt left behind, so that two never run together.
StepResult StrayStep(const Snapshot& in);
// Holds back the launch of a suspended application.
StepResult SuspendStep(const Snapshot& in);
// Holds back a launch while a policy is wrong or cannot be read.
StepResult PolicyStep(const Snapshot& in);
// Ends an attempt whose spec cannot be launched.
StepResult ValidateStep(const Snapshot& in);
// Ends an application at its deadline, and an attempt that has lost too many executors.
StepResult LimitStep(const Snapshot& in);
// Ends an application that its owner has cancelled.
StepResult CancelStep(const Snapshot& in);
// Reads the log of the attempt's first failed executor at once, since Spark is about to delete it.
StepResult ExecutorLogStep(const Snapshot& in);
// Looks into the log of a driver that stays short of executors.
StepResult RefusalStep(const Snapshot& in);
// Keeps the end of a failed attempt's logs, before its pods are stopped or deleted.
StepResult KeepLogsStep(const Snapshot& in);
// Adds an attempt that has ended to its sizing history, and stores the recommendation that follows.
StepResult HistoryStep(const Snapshot& in);
// Records a driver that exists, and otherwise waits out the back-off.
StepResult InitStep(const Snapshot& in);
// After a failed launch: pauses, or gives up.
StepResult FailedLaunchStep(const Snapshot& in);
// In Auto mode, chooses the attempt's memory from the history. It comes before the queue, which counts that size.
StepResult SizeStep(const Snapshot& in);
// Waits until the queue admits the attempt.
StepResult QueueStep(const Snapshot& in);
// Deletes a Workload that no launch will use, whatever else the launch waits for.
StepResult DropWorkloadStep(const Snapshot& in);
// Waits until Kueue admits the attempt.
StepResult KueueStep(const Snapshot& in);
// Asks for the driver.
StepResult LaunchStep(const Snapshot& in);
// Follows the driver: its ending first, then its start and readiness.
StepResult ObserveStep(const Snapshot& in);
// Ends an attempt, even a finished one, whose spec was edited, and a live one that is suspended or evicted.
StepResult InterruptStep(const Snapshot& in);
// Puts our finalizers on an attempt that came from another operator or instance.
StepResult AdoptStep(const Snapshot& in);
// Puts back the application's finalizer if an update took it off, as `kubectl replace` does.
StepResult FinalizerStep(const Snapshot& in);
// Gives a live driver the disruption budget that is asked for, and no other.
StepResult BudgetStep(const Snapshot& in);
// Deletes the budget when there is no live driver to protect, ahead of the driver itself.
StepResult DropBudgetStep(const Snapshot& in);
// Compares the ready executors with the thresholds.
StepResult RunningStep(const Snapshot& in);
// Ends a start-up that takes too long, and otherwise waits with the reason.
StepResult TimeoutStep(const Snapshot& in);
// In kSuspended: releases the attempt's objects and its quota, and begins the next once nothing holds it back.
StepResult SuspendedStep(const Snapshot& in);
// After an outcome: releases or keeps the attempt's objects, and restarts or ends the application.
StepResult CleanupStep(const Snapshot& in);
// After the end: sidecars, the retention period and the time to live.
StepResult TerminatedStep(const Snapshot& in);
// The application is being deleted: releases its objects, then takes the finalizer off.
StepResult DeletionStep(const Snapshot& in);

// Ends an attempt whose driver has not been seen to end, but only once the server has confirmed how the driver is.
StepResult GiveUp(const Snapshot& in, MoveTo failure);
// Runs when all other steps wait. Lets the executors that the queue has room for pass their gate.
std::optional<Request> GateStep(const Snapshot& in);
// Runs when all other steps wait. Spark sets an executor's memory limit to its request whatever the template says, so
// a higher one is applied in place.
std::optional<Request> ResizeStep(const Snapshot& in);

}  // namespace spark_operator::steps
