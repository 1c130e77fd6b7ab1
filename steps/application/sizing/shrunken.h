// What status knows of the current attempt's size, and whether that was too small.
#pragma once

#include "steps/status.h"

namespace spark_operator::steps {

// Null if sizing is off, or status has only an earlier attempt's.
const Sizing* SizingOfAttempt(const Status& status);

// The driver has the last word, since a launch from before a crash may land after another size was chosen.
void NoteLaunchedSizing(Status& status, const Sizing* launched);

// These are about an attempt that has ended.
struct OutOfMemoryRoles {
  bool driver = false;
  bool executors = false;
};
OutOfMemoryRoles OutOfMemoryOf(const Status& status);

// The attempt failed, and a role that sizing had shrunk ran out of memory. One more follows at the written size,
// whatever the restart policy says.
bool UsesSizingRetry(const Status& status);

}  // namespace spark_operator::steps
