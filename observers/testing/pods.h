// Driver pods at each point of their life, for tests.
#pragma once

#include "observers/pod.h"

namespace spark_operator::observers {

inline constexpr absl::Time kNow = absl::FromUnixSeconds(1'000'000);

inline Pod Pending() { return {.name = "pi-0-driver", .containers = {{.name = "spark"}}}; }

inline Pod Running() {
  Pod pod = Pending();
  pod.phase = Pod::Phase::kRunning;
  pod.ready = pod.containers[0].ready = true;
  return pod;
}

inline Pod Finished(int code, absl::Time at = kNow) {
  Pod pod = Pending();
  pod.phase = code == 0 ? Pod::Phase::kSucceeded : Pod::Phase::kFailed;
  pod.containers[0].exit = Exit{.code = code, .at = at};
  return pod;
}

inline Pod Waiting(const Reason& reason) {
  Pod pod = Pending();
  pod.containers[0].waiting = Cause{reason, "detail"};
  return pod;
}

inline Pod With(Pod pod, Container::Role role, std::optional<int> exit_code, std::optional<Pod::Phase> phase = {}) {
  pod.containers.push_back({.name = "other", .role = role});
  if (exit_code) pod.containers.back().exit = Exit{.code = *exit_code, .at = kNow};
  pod.phase = phase.value_or(pod.phase);
  return pod;
}

inline Pod WithLiveSidecar(Pod pod) {
  return With(std::move(pod), Container::Role::kSidecar, {}, Pod::Phase::kRunning);
}

inline Pod Deleted(Pod pod, absl::Time began, bool without_grace = false) {
  pod.deletion = Deletion{began, without_grace};
  return pod;
}

}  // namespace spark_operator::observers
