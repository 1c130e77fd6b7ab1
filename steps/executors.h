// The list of executors in status.
#pragma once

#include "steps/status.h"

namespace spark_operator::steps {

// Brings the list up to date with the pods that were `seen`. It keeps at most `limit`: live executors first, and
// then the latest others, as long as status stays under 64 KiB.
void TrackExecutors(Status& status, const Executors& seen, size_t limit);

}  // namespace spark_operator::steps
