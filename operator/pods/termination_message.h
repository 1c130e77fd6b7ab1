// The line that our listener adds to the termination message of a driver. The job can write anything there.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "observers/measurement.h"
#include "operator/base/json.h"

namespace spark_operator::pods {

// JSON and a newline follow it. operator/listener/TerminationMessage.java writes it.
inline constexpr std::string_view kMeasurementMarker = "\nspark-operator-measured/1 ";

// Takes our lines out of `message`, which leaves what the job itself wrote. Returns the last that is whole.
// The kubelet shortens the messages of a pod with many `containers`, init containers included.
std::optional<observers::Measurement> TakeMeasurement(std::string& message, size_t containers = 1);

// A pod's status as JSON, without those lines.
std::string DumpStatusWithoutMeasurement(const Json& pod);

// How many containers share the pod's room for termination messages.
size_t CountContainers(const Json& pod);

}  // namespace spark_operator::pods
