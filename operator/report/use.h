// How much of what a run reserved it used, as docs/cost.md defines that.
#pragma once

#include <optional>

#include "steps/sizing/history.h"
#include "steps/status.h"

namespace spark_operator::report {

struct Use {
  steps::Reservation used;  // The rest of Usage::total was wasted.
  // What one pod needed at its peak, in MiB.
  int64_t driver_need = 0;
  int64_t executor_need = 0;
};

// Nothing if the attempt was not measured. Its shares stand for the application's earlier attempts too.
std::optional<Use> UseOf(const steps::PastRun& run);
std::optional<Use> UseOf(const steps::Status& status);

// Whether the executors spent so long collecting garbage that none of their heap counts as wasted.
bool HasGcPressure(const observers::Measurement& measured);

}  // namespace spark_operator::report
