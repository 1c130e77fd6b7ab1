// From a failed request to what the steps are told of it.
#pragma once

#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "steps/refusal.h"

namespace spark_operator::controllers {

steps::Refusal RefusalOf(const absl::Status& error);

// The last request about one object, if it failed, and when to send the next. An edit of the resource may have
// fixed what was refused, so a refusal holds for one generation.
class RefusalMemory {
 public:
  void Note(const absl::Status& result, int64_t generation, absl::Time now);

  std::optional<steps::Refusal> Last(int64_t generation) const {
    return generation == generation_ ? last_ : std::nullopt;
  }
  // The same, but nothing once its pause is over.
  std::optional<steps::Refusal> Standing(int64_t generation, absl::Time now) const {
    return last_ && now < last_->retry_at ? Last(generation) : std::nullopt;
  }

 private:
  std::optional<steps::Refusal> last_;
  int64_t generation_ = 0;
  int failures_ = 0;
};

// The error for an object that exists and is not ours. Its code is kAlreadyExists.
absl::Status NameTaken(std::string_view kind, std::string_view name);

// The error of a reconcile that has run out of rounds. Something may be undoing its writes, so it counts as a refusal.
absl::Status KeepsChanging(std::string_view what);

// Notes what the reconcile was doing, as the reason of the Event that `events.enabled` gives the error.
absl::Status WithEventReason(absl::Status error, std::string_view reason);
std::optional<std::string> EventReasonOf(const absl::Status& error);

// The last of so many errors in a row is a refusal, or the server keeps failing this request.
bool IsLasting(const absl::Status& error, int failures);

// The server answered with a refusal, or we did. After any other error, the request may have taken effect.
bool IsDefinite(const absl::Status& error);

}  // namespace spark_operator::controllers
