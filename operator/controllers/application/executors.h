// The executors of an application that owns them: how they are.
#pragma once

#include <memory>
#include <string>

#include "operator/controllers/application/attempt_memory.h"
#include "operator/controllers/application/pod_view.h"

namespace spark_operator::controllers {

// The key for Cache::Find.
std::string ExecutorsOfApplication(std::string_view application_key);
std::vector<PodPtr> ExecutorsOf(const kube::Cache& pods, std::string_view application_key);

bool IsSparksExecutor(const Json& container);

std::unique_ptr<ExecutorView> ReadExecutor(const apis::ApiNames& names, const kube::ObjectMeta& meta,
                                           const Json& object, const PodView* previous);

// Those of `driver`, which may be null, and those that were noted.
steps::Executors SeenExecutors(const kube::Cache& pods, std::string_view application_key, const PodPtr& driver,
                               const AttemptMemory& memory);

// Spark deletes a failed executor at once, often before a reconcile has looked.
void NoteRemoval(const kube::Cache& pods, const PodView& executor, size_t limit, AttemptMemory& memory);
void ForgetRecordedExecutors(const steps::Executors& recorded, AttemptMemory& memory);

}  // namespace spark_operator::controllers
