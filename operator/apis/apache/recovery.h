// Apache's own CRDs prune what we add to status: reasons, conditions and the summary fields. This file gets back what
// decisions need from the messages, which every CRD keeps. It also reads what no CRD has a field for.
//
// Lost for good are the time at which a wait began, and the counts that only our own fields of the spec ask for.
#pragma once

#include "operator/base/json.h"
#include "steps/status.h"

namespace spark_operator::apis {

// Gives each entry the warnings that were stored at the end of its message.
void RecoverWarnings(steps::Status& status);

// For an application: what it waits for, and how far it has got with the queue.
void RecoverWait(const Json& stored, steps::Status& status);

// The CRD has pruned our additions, or another operator wrote the status.
bool IsPruned(const Json& stored);

// Whether a pruning CRD would store both alike. Writing one over the other would then change nothing.
bool SameOncePruned(const steps::Status& a, const steps::Status& b);

}  // namespace spark_operator::apis
