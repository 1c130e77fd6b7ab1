// The states and counters in .status, which both kinds write alike. Apache's own CRDs prune what we add (reasons,
// conditions, the summary fields), so only what our own fields of the spec ask for may depend on those, and their
// absence must cause no write.
#pragma once

#include "operator/apis/dialect.h"

namespace spark_operator::apis {

steps::Status DecodeRecord(const Json& stored);
Json EncodeRecord(const steps::Status& status, int64_t generation);

Glance GlanceAtRecord(const Json& stored);

// There is no status yet, or `stored` comes from a pruning schema and has all that it can hold.
bool NeedsNoWrite(const steps::Status& status, const Json& stored);

}  // namespace spark_operator::apis
