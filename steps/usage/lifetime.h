// When a pod held its requests on a node, more finely than its timestamps say.
#pragma once

#include <optional>

#include "absl/time/time.h"

namespace spark_operator::steps {

// What has yet to happen lies in the infinite future.
struct Lifetime {
  absl::Time bound = absl::InfiniteFuture();
  absl::Time ended = absl::InfiniteFuture();

  bool was_bound() const { return bound != absl::InfiniteFuture(); }
  bool has_ended() const { return ended != absl::InfiniteFuture(); }
  bool operator==(const Lifetime&) const = default;
};

// What one version of a pod says of a change that it has been through. Timestamps have whole seconds.
struct Stamp {
  absl::Time second;
  bool is_exact = true;  // Otherwise the pod does not say when, and this is the nearest of its other timestamps.
  absl::Duration takes_effect_after;
};

// A pod holds its requests until its phase is final. The kubelet reports that at its next look after the one that found
// the last container's exit, and it looks once a second.
inline constexpr absl::Duration kFinalPhaseFollowsAfter = absl::Seconds(1);

// The lifetime of a pod that is seen `now`. `earlier` is what its last version gave, or null. A time that is known
// stays as it is.
Lifetime LifetimeOf(const std::optional<Stamp>& bound, const std::optional<Stamp>& ended, const Lifetime* earlier,
                    absl::Time now);

}  // namespace spark_operator::steps
