// The Kubernetes Events that a change of status deserves.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "steps/status.h"

namespace spark_operator::steps {

struct Event {
  enum class Type { kNormal, kWarning };

  Type type = Type::kNormal;
  std::string reason;
  std::string message;
  absl::Duration delay;       // It is sent only if status has not changed again within this time.
  bool rate_limited = false;  // For one that can recur without end.

  bool operator==(const Event&) const = default;
};

Event NormalEvent(std::string_view reason, std::string message);
Event WarningEvent(std::string_view reason, std::string message);
Event RateLimited(Event event);

// The entry's message, followed by its warnings.
inline constexpr std::string_view kWarningsLabel = " Warnings: ";
std::string MessageWithWarnings(const Entry& entry);

// One for each launch, each ending and each obstacle. So a run that meets no trouble has two.
std::vector<Event> ApplicationEvents(const Status& before, const Status& after);

// One for each gain or loss of health, and each obstacle.
std::vector<Event> ClusterEvents(const Status& before, const Status& after);

// Adds one for each new state that none of `events` is named after.
void AddStateEvents(const Status& before, const Status& after, std::vector<Event>& events);

}  // namespace spark_operator::steps
