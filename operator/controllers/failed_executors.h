// The executors that have failed, in either API.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "operator/controllers/launcher.h"

namespace spark_operator::controllers {

// The key for Cache::Find.
std::string FailedExecutorsOfRun(std::string_view run);

// Null unless it has failed. A failure that was seen stays one after Spark has deleted the pod.
std::shared_ptr<const steps::FailedExecutor> ReadFailure(const kube::ObjectMeta& meta, const Json& object,
                                                         const PodView* previous);

// Those in the cache, and those that went before status could count them.
std::vector<steps::FailedExecutor> FailedExecutors(const kube::Cache& pods, const PodView& driver,
                                                   const AttemptMemory& memory);
void NoteFailedRemoval(const PodView& executor, const PodView& driver, AttemptMemory& memory);
void ForgetCountedFailures(const std::vector<steps::FailedExecutor>& counted, AttemptMemory& memory);

}  // namespace spark_operator::controllers
