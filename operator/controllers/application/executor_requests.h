// Changing the executors of an application that owns them.
#pragma once

#include <string>

#include "operator/controllers/application/attempt_memory.h"
#include "operator/kube/store.h"

namespace spark_operator::controllers {

// Spark sets an executor's memory limit to its request whatever the template says, so it is raised in place.
// A refusal is logged, and only a transient error is returned.
Task<absl::Status> ResizeExecutors(kube::Client* client, kube::Store* pods, std::string application_key,
                                   AttemptMemory* memory);

// The garbage collector leaves them while the application exists.
Task<absl::Status> DeleteExecutors(kube::Store* pods, kube::ObjectMeta application);

}  // namespace spark_operator::controllers
