// The executors that have failed or cannot start, in either API.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "operator/controllers/application/launcher.h"

namespace spark_operator::controllers {

// The key for Cache::Find.
std::string TroubledExecutorsOfRun(std::string_view run);

// Null unless it has failed. A failure that was seen stays one after Spark has deleted the pod.
std::shared_ptr<const steps::FailedExecutor> ReadFailure(const kube::ObjectMeta& meta, const Json& object,
                                                         const PodView* previous);

// Null unless it cannot start.
std::unique_ptr<const steps::StuckExecutor> ReadObstacle(const kube::ObjectMeta& meta, const Json& object);

// Fills in what the snapshot says of the driver's executors: from the cache, and the failures that went before status
// could count them.
void ObserveExecutors(const kube::Cache& pods, const PodView& driver, const AttemptMemory& memory,
                      steps::Snapshot& snapshot);
void NoteFailedRemoval(const PodView& executor, const PodView& driver, AttemptMemory& memory);
void ForgetCountedFailures(const std::vector<steps::FailedExecutor>& counted, AttemptMemory& memory);

}  // namespace spark_operator::controllers
