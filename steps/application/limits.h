// The limits on a run: its deadline, and how many executors may fail.
#pragma once

#include "steps/application/application.h"
#include "steps/status.h"

namespace spark_operator::steps {

inline constexpr std::string_view kRunDeadlineExceeded = "RunDeadlineExceeded";
inline constexpr std::string_view kTooManyExecutorFailures = "TooManyExecutorFailures";

// The infinite future if there is none, or its clock has not started.
absl::Time DeadlineOf(const Application& app, const Status& status);

// Starts the deadline's clock at a launch, and stops it for a suspension.
void KeepTime(const Application& app, Status& status);

// The attempt was ended by a limit, and not by its driver.
bool IsCutShort(const Entry& ending);

}  // namespace spark_operator::steps
