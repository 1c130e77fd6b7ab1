// From what Kubernetes and Spark report to one reason and one sentence.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "observers/pod.h"

namespace spark_operator::observers {

// The exception and its root cause, without the frames.
std::string SummariseStackTrace(std::string_view trace);

// `who` is the subject of the message, such as "The driver". ExitCause is for a container that has exited.
Cause ExitCause(std::string_view who, const Pod& pod, const Container& container);
Cause PodFailure(std::string_view who, const Pod& pod);
Cause DisruptionCause(std::string_view who, const Pod& pod, const Cause& given);

// Set if the scheduler or the kubelet complains of a Secret, ConfigMap or claim that does not exist.
std::optional<Cause> MissingObject(std::string_view who, const Cause& complaint);

struct PodEvent {
  Cause cause;
  absl::Time at;
};
// A volume or a network that cannot be set up shows only in a pod's Events.
std::optional<Cause> ObstacleInEvents(std::span<const PodEvent> events);

}  // namespace spark_operator::observers
