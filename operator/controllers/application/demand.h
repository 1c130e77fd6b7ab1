// A job's demand in the queue's units, and the annotation in which its driver carries it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "operator/spark/resources.h"
#include "steps/queue/queue.h"

namespace spark_operator::controllers {

steps::Demand DemandOf(spark::Amounts requests);

std::string FormatDemand(const steps::Demand& demand);
std::optional<steps::Demand> ParseDemand(std::string_view text);

}  // namespace spark_operator::controllers
