// Reads a cached application for its namespace's queue.
#pragma once

#include <optional>
#include <string>

#include "operator/controllers/application/context.h"

namespace spark_operator::controllers {

// As AdmissionQueue::Source::read.
std::optional<AdmissionQueue::Reading> ReadQueueEntry(const ApplicationContext& context, const std::string& key,
                                                      const AdmissionQueue::Reading* known, bool needs_demand);

}  // namespace spark_operator::controllers
