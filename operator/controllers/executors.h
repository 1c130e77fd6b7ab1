// The executors of an application that owns them: how they are, their memory limit, and taking them away.
#pragma once

#include <memory>
#include <string>

#include "operator/controllers/launcher.h"

namespace spark_operator::controllers {

// The key for Cache::Find.
std::string ExecutorsOfApplication(std::string_view application_key);

std::unique_ptr<ExecutorView> ReadExecutor(const apis::ApiNames& names, const kube::ObjectMeta& meta,
                                           const Json& object, const PodView* previous);

// Those of `driver`, which may be null, and those that were noted.
steps::Executors SeenExecutors(const kube::Cache& pods, std::string_view application_key, const PodPtr& driver,
                               const AttemptMemory& memory);

// Spark deletes a failed executor at once, often before a reconcile has looked.
void NoteRemoval(const kube::Cache& pods, const PodView& executor, size_t limit, AttemptMemory& memory);
void ForgetRecordedExecutors(const steps::Executors& recorded, AttemptMemory& memory);

// Spark sets an executor's memory limit to its request whatever the template says, so it is raised in place.
// A refusal is logged, and only a transient error is returned.
Task<absl::Status> ResizeExecutors(kube::Client* client, kube::Store* pods, std::string application_key,
                                   AttemptMemory* memory);

// The garbage collector leaves them while the application exists.
Task<absl::Status> DeleteExecutors(kube::Store* pods, kube::ObjectMeta application);

}  // namespace spark_operator::controllers
