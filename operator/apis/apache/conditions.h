// What we add to status for kubectl: conditions, outcome, reason and attempts.
#pragma once

#include <optional>

#include "operator/base/json.h"
#include "steps/application.h"
#include "steps/status.h"

namespace spark_operator::apis {

// A condition whose truth is the same in `stored` keeps its time.
void EncodeSummary(const steps::Application& app, const steps::Status& status, const Json& stored, Json& out);

std::optional<steps::Waiting> DecodeWaiting(const Json& stored);

}  // namespace spark_operator::apis
