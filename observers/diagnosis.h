// From what Kubernetes and Spark report to one reason and one sentence.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "observers/pod.h"

namespace spark_operator::observers {

inline constexpr std::string_view kOutOfMemory = "OOMKilled";

// The exception and its root cause, without the frames.
std::string SummariseStackTrace(std::string_view trace);

// `who` begins these sentences. The container has exited.
Cause ExitCause(std::string_view who, const Pod& pod, const Container& container);
Cause PodFailure(std::string_view who, const Pod& pod);
Cause DisruptionCause(std::string_view who, const Pod& pod, const Cause& given);

// If the scheduler's or the kubelet's complaint is of a Secret, ConfigMap or claim that does not exist.
std::optional<Cause> MissingObject(std::string_view who, const Cause& complaint);

struct PodEvent {
  Cause cause;
  absl::Time at;
};
// A volume or a network that cannot be set up shows only in a pod's Events.
std::optional<Cause> ObstacleInEvents(std::span<const PodEvent> events);

// Nothing for one that ended well or was deleted, which is how Spark stops those that it is done with.
std::optional<Cause> ExecutorFailure(const Pod& pod);

}  // namespace spark_operator::observers
