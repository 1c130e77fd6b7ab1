// Reading a driver's Events, which alone tell why a volume or a network cannot be set up.
#pragma once

#include "operator/controllers/application/attempt_memory.h"

namespace spark_operator::controllers {

// The result goes into `memory`. A failure, such as missing rights, keeps what was known and holds nothing up.
Task<void> ReadPodEvents(kube::Client* client, kube::ObjectMeta pod, absl::Time now, AttemptMemory* memory);

}  // namespace spark_operator::controllers
