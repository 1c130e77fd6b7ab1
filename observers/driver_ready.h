// Whether the driver can be reached through its Service.
#pragma once

#include "observers/pod.h"

namespace spark_operator::observers {

inline bool DriverIsReady(const Pod& pod) { return pod.phase == Pod::Phase::kRunning && pod.ready; }

}  // namespace spark_operator::observers
