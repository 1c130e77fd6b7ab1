// What the cause of an attempt's ending means for the next. The current state is a stopping one throughout.
#pragma once

#include <string>

#include "steps/application/application.h"
#include "steps/status.h"

namespace spark_operator::steps {

// The ending draws on the budget for disruptions, and on no other.
bool DrawsOnDisruptions(const Application& app, const Status& status);

// A sentence if the cause rules out another attempt, or else the empty string.
std::string WhyFinal(const Application& app, const Status& status);

// The record with which the next attempt begins.
Retries NextRetries(const Application& app, const Status& status);

}  // namespace spark_operator::steps
