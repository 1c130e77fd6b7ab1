// An edit or a suspension that leaves the live attempt running.
#pragma once

#include <optional>

#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// Set while an edit that would rerun the application cannot be launched. That begins under a running driver, and lasts
// past its end until the next edit.
std::optional<Cause> HeldEdit(const Snapshot& in);

// Why the live attempt of a suspended application runs on, if it does.
std::optional<Cause> DeferredSuspension(const Snapshot& in);

}  // namespace spark_operator::steps
