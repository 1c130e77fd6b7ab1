// An application as its namespace's queue sees it.
#pragma once

#include <optional>

#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// Whether a driver is live, as far as the queue is concerned.
bool TakesUpRoom(const Driver& driver);

// The entry's fields up to `priority`. Nothing if the application neither holds room nor asks for any.
std::optional<QueueEntry> QueueEntryFor(const Application& app, const Status& status, bool has_live_driver);

}  // namespace spark_operator::steps
