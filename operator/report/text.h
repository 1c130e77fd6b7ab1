// Runs as text for a terminal. No I/O.
#pragma once

#include <span>
#include <string>

#include "operator/report/run.h"

namespace spark_operator::report {

// "Reason: Message", or whichever of the two there is.
std::string CauseText(const steps::Cause& cause);

struct ListStyle {
  bool with_namespace = false;
  bool wide = false;
};
// What `list` prints.
std::string ListText(std::span<const Run> runs, const ListStyle& style, absl::Time now);

// What `status` prints.
std::string StatusText(const Run& run, absl::Time now);

}  // namespace spark_operator::report
