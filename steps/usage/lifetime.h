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
};

// The most by which a time that is taken from a timestamp alone is wrong.
inline constexpr absl::Duration kStampError = absl::Milliseconds(500);

// The lifetime of a pod that is seen `now`. `earlier` is what its last version gave, or null. A time that is known
// stays as it is.
Lifetime LifetimeOf(const std::optional<Stamp>& bound, const std::optional<Stamp>& ended, const Lifetime* earlier,
                    absl::Time now);

}  // namespace spark_operator::steps
