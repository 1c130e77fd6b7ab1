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

  // Takes a token, and returns how long to wait before using it.
  absl::Duration Reserve(absl::Time now) {
    full_at_ = std::max(full_at_, now) + interval_;
    return interval_ == absl::ZeroDuration() ? interval_
                                             : std::max(full_at_ - now - burst_ * interval_, absl::ZeroDuration());
  }

  // Takes a token only if one is there.
  bool TryTake(absl::Time now) {
    TokenBucket trial = *this;
    if (trial.Reserve(now) > absl::ZeroDuration()) return false;
    *this = trial;
    return true;
  }

 private:
  absl::Duration interval_;
  int burst_;
  absl::Time full_at_ = absl::InfinitePast();
};

}  // namespace spark_operator::kube
