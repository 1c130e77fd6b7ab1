// How many executors a job with idle cores could do with.
#pragma once

#include <optional>

#include "steps/sizing/trial.h"

namespace spark_operator::steps::sizing {

struct FewerExecutors {
  int64_t count = 0;
  int64_t busy_percent = 0;  // Of their cores' time, in the busiest recent run.
};

// Nothing unless cores sat idle in every recent run. `heap` is what each executor is to get.
std::optional<FewerExecutors> ChooseExecutors(Trials trials, const Sizes& written, int64_t heap);

}  // namespace spark_operator::steps::sizing
