#include "steps/usage/lifetime.h"

#include <algorithm>

namespace spark_operator::steps {
namespace {

constexpr absl::Duration kHalfSecond = absl::Milliseconds(500);
// How long after its second a change may show in the watch, and still count as seen when it happened. An end has the
// timestamp of the containers' exit, which a final phase follows by a second or two.
constexpr absl::Duration kBindingShowsWithin = absl::Milliseconds(250);
constexpr absl::Duration kEndShowsWithin = absl::Seconds(2);

// A change that was not seen as it happened is put in the middle of its second, so that the errors cancel out.
absl::Time MomentOf(const Stamp& stamp, bool was_watched, absl::Duration shows_within, absl::Time now) {
  if (was_watched && (!stamp.is_exact || now <= stamp.second + absl::Seconds(1) + shows_within)) return now;
  return stamp.second + std::clamp((now - stamp.second) / 2, absl::ZeroDuration(), kHalfSecond);
}

}  // namespace

Lifetime LifetimeOf(const std::optional<Stamp>& bound, const std::optional<Stamp>& ended, const Lifetime* earlier,
                    absl::Time now) {
  const bool was_watched = earlier != nullptr;
  Lifetime lifetime = was_watched ? *earlier : Lifetime();
  if (bound && !lifetime.was_bound()) lifetime.bound = MomentOf(*bound, was_watched, kBindingShowsWithin, now);
  if (ended && !lifetime.has_ended())
    lifetime.ended = MomentOf(*ended, was_watched, kEndShowsWithin, now) + ended->takes_effect_after;
  return lifetime;
}

}  // namespace spark_operator::steps
