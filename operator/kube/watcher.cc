#include "operator/kube/watcher.h"

#include <algorithm>

#include "operator/kube/api_error.h"

namespace spark_operator::kube {
namespace {

constexpr absl::Duration kMaxDelay = absl::Seconds(30);
constexpr absl::Duration kShortWatch = absl::Seconds(1);

}  // namespace

void Watcher::PageArrived(const std::string& continue_token, const std::string& version) {
  if (!continue_token.empty()) {
    state_ = Listing{.continue_token = continue_token};
    return;
  }
  state_ = Watching{.version = version, .probing = stalled_};
  if (std::exchange(stalled_, false)) ++confirmed_stalls_;
  expired_lists_ = 0;
}

void Watcher::EventApplied(const std::string& version) {
  state_ = Watching{.version = version, .got_event = true};
  ForgetStalls();
}

absl::Duration Watcher::ListFailed(const absl::Status& error, double jitter) {
  ForgetStalls();
  if (IsVersionUnusable(error)) ++expired_lists_;
  // A list that outlasts its token twice will do so again, so it is then taken in one piece.
  state_ = Listing{.paged = expired_lists_ < 2};
  return BackOff(jitter);
}

absl::Duration Watcher::WatchEnded(const absl::Status& result, absl::Duration lasted, double jitter) {
  Watching& watching = std::get<Watching>(state_);
  const bool got_event = std::exchange(watching.got_event, false);
  const bool was_probe = std::exchange(watching.probing, absl::IsDeadlineExceeded(result));
  if (watching.probing) {
    // A list brings the cache up to date even while watches stay dead.
    if (was_probe) state_ = Listing{};
    stalled_ = was_probe;
    return absl::ZeroDuration();
  }
  ForgetStalls();
  // A connection attempt can also take long, so only a stream that was open counts as having lasted.
  const bool was_open = result.ok() || absl::IsAborted(result);
  if (got_event || (was_open && lasted >= kShortWatch)) {
    last_delay_ = absl::ZeroDuration();
    if (result.ok()) return absl::ZeroDuration();
  }
  // Resuming would meet an unreadable event again.
  if (IsVersionUnusable(result) || HttpCode(result) == 404 || absl::IsDataLoss(result)) state_ = Listing{};
  return BackOff(jitter);
}

void Watcher::ForgetStalls() {
  stalled_ = false;
  confirmed_stalls_ = 0;
}

absl::Duration Watcher::BackOff(double jitter) {
  last_delay_ = std::clamp(last_delay_ * 2, first_delay_, kMaxDelay / 1.5);
  return last_delay_ * (1 + jitter / 2);
}

}  // namespace spark_operator::kube
