// The states and counters in .status, which applications and clusters store alike. recovery.h deals with the CRDs that
// prune what we add to them.
#pragma once

#include "operator/apis/dialect.h"

namespace spark_operator::apis {

steps::Status DecodeRecord(const Json& stored);
Json EncodeRecord(const steps::Status& status, int64_t generation);

StatusSummary SummarizeRecord(const Json& stored);

// There is no status yet, or `stored` is pruned and already has all that its CRD can hold.
bool NeedsNoWrite(const steps::Status& status, const Json& stored);

}  // namespace spark_operator::apis
