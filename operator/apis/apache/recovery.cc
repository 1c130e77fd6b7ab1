#include "operator/apis/apache/recovery.h"

#include <algorithm>
#include <tuple>

#include <nlohmann/json.hpp>

#include "operator/apis/stored_messages.h"
#include "steps/events.h"

namespace spark_operator::apis {
namespace {

bool SameEntryOncePruned(const steps::Entry& a, const steps::Entry& b) {
  return std::tie(a.key, a.state, a.at, a.driver_status) == std::tie(b.key, b.state, b.at, b.driver_status) &&
         steps::MessageWithWarnings(a) == steps::MessageWithWarnings(b);
}

}  // namespace

void RecoverWarnings(steps::Status& status) {
  for (std::vector<steps::Entry>* history : {&status.history, &status.previous_history}) {
    for (steps::Entry& entry : *history) {
      // An ending has no warnings, and its message may quote anything that a driver wrote.
      if (steps::PhaseOf(entry.state) >= steps::Phase::kStopping) continue;
      const size_t label = entry.cause.message.rfind(steps::kWarningsLabel);
      if (label == std::string::npos) continue;
      entry.warnings = entry.cause.message.substr(label + steps::kWarningsLabel.size());
      entry.cause.message.resize(label);
    }
  }
}

void RecoverWait(const Json& stored, steps::Status& status) {
  if (status.waiting) {
    status.waiting->admission = WaitInMessage(status.waiting->cause.message).value_or(steps::Waiting()).admission;
  } else if (!status.history.empty() && IsPruned(stored) && steps::ShowsWaitInMessage(status.current().state)) {
    status.waiting = WaitInMessage(status.current().cause.message);
  }
}

bool IsPruned(const Json& stored) { return At(stored, "observedGeneration").is_null(); }

bool SameOncePruned(const steps::Status& a, const steps::Status& b) {
  return a.attempt == b.attempt && a.previous_attempt == b.previous_attempt &&
         std::ranges::equal(a.history, b.history, SameEntryOncePruned) &&
         std::ranges::equal(a.previous_history, b.previous_history, SameEntryOncePruned);
}

}  // namespace spark_operator::apis
