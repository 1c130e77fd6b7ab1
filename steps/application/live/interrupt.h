// An edit that would rerun the application, but cannot be launched.
#pragma once

#include <optional>

#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// Set while such an edit is held back. That begins under a running driver, and lasts past its end until the next edit.
std::optional<Cause> HeldEdit(const Snapshot& in);

}  // namespace spark_operator::steps
