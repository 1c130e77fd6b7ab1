// The upstream CRDs prune every field that we add, which leaves the message as the only trace of a wait. Each API's
// recovery.cc reads it back through this table. No other code reads meaning out of a message.
#pragma once

#include <optional>
#include <string_view>

#include "steps/status.h"

namespace spark_operator::apis {

// The wait that a message of ours describes, without its time. Nothing for any other message.
std::optional<steps::Waiting> WaitInMessage(std::string_view message);

// The reason of an ending, where a later decision depends on it. Otherwise none.
steps::Reason ReasonOfEndingInMessage(std::string_view message);

}  // namespace spark_operator::apis
