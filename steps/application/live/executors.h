// The list of executors in status, and the count of their failures.
#pragma once

#include <vector>

#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// Brings the list up to date with the pods that were `seen`. It keeps at most `limit`: live executors first, and
// then the latest others, as long as status stays under 64 KiB.
void TrackExecutors(Status& status, const Executors& seen, size_t limit);

// Counts each of `seen` once, however often and in whatever order it is shown. `unfailed` has the ids of the other
// pods.
ExecutorFailures WithFailures(ExecutorFailures known, std::vector<FailedExecutor> seen,
                              std::vector<int64_t> unfailed = {});

// Executors fail when their driver stops. So once the driver pod is being deleted, as in an eviction, this drops the
// failures that are not known to be older. Counting them could end the attempt by a limit, and cost it its retry.
void ExcuseFailuresOfShutdown(Snapshot& in);

}  // namespace spark_operator::steps
