// A rate limit with a burst.
#pragma once

#include <algorithm>

#include "absl/time/time.h"

namespace spark_operator::kube {

class TokenBucket {
 public:
  // A rate of zero means no limit.
  TokenBucket(double per_second, int burst)
      : interval_(per_second > 0 ? absl::Seconds(1 / per_second) : absl::ZeroDuration()), burst_(burst) {}

  // Takes a token, and returns how long to wait before using it. If the wait would exceed `max_wait`, returns
  // that and takes no token.
  absl::Duration Reserve(absl::Time now, absl::Duration max_wait = absl::InfiniteDuration()) {
    const absl::Duration wait = WaitForNext(now);
    if (wait <= max_wait) full_at_ = std::max(full_at_, now) + interval_;
    return std::min(wait, max_wait);
  }

  bool HasToken(absl::Time now) const { return WaitForNext(now) == absl::ZeroDuration(); }

  // Takes a token only if one is there.
  bool TryTake(absl::Time now) {
    const bool is_there = HasToken(now);
    if (is_there) Reserve(now);
    return is_there;
  }

 private:
  absl::Duration WaitForNext(absl::Time now) const {
    return std::max(std::max(full_at_, now) - now - (burst_ - 1) * interval_, absl::ZeroDuration());
  }

  absl::Duration interval_;
  int burst_;
  absl::Time full_at_ = absl::InfinitePast();
};

}  // namespace spark_operator::kube
