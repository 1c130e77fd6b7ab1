// The limits on a run: its deadline, and how many executors may fail.
#pragma once

#include "steps/application/application.h"
#include "steps/status.h"

namespace spark_operator::steps {

// The infinite future if there is none, or its clock has not started.
absl::Time DeadlineOf(const Application& app, const Status& status);

// Notes the launch that a deadline counts from, and forgets it at a suspension, a restore or a rerun. Without a
// deadline it is noted only before a retry, which would overwrite it: a deadline may be added later.
void TrackFirstLaunch(const Application& app, Status& status);

// The attempt was ended by a limit or a cancellation, and not by its driver.
bool WasCutShort(const Entry& ending);

}  // namespace spark_operator::steps
