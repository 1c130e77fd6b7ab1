// The requests about executors that their application owns.
#pragma once

#include <string>

#include "operator/controllers/application/attempt_memory.h"
#include "steps/application/requests.h"

namespace spark_operator::controllers {

// A refusal is logged and noted in `memory`. Only a transient error is returned.
Task<absl::Status> ResizeExecutors(kube::Client* client, const PodStore* pods, std::string ns,
                                   steps::request::ResizeExecutors request, AttemptMemory* memory);

// The garbage collector would leave them for as long as the application exists.
Task<absl::Status> DeleteExecutors(PodStore* pods, kube::ObjectMeta application);

}  // namespace spark_operator::controllers
