// Kubeflow's status has no history, and its own CRD prunes what we add. This file gets back what decisions need from
// upstream's fields alone.
//
// Lost for good are the reason of an outcome, fractions of a second, and the counts that only our own fields of the
// spec ask for. The attempt's number and the spec's digest need no recovery, since they are inside submissionID.
#pragma once

#include "operator/apis/kubeflow/application/states.h"
#include "operator/base/json.h"
#include "steps/status.h"

namespace spark_operator::apis::kubeflow {

// Makes up the entries that decisions depend on. `status` has its totals and its digest already.
void RecoverHistory(const StateName& state, const Json& stored, steps::Status& status);

// What the application waits for, and how far it has got with the queue.
void RecoverWait(const StateName& state, const Json& stored, steps::Status& status);

}  // namespace spark_operator::apis::kubeflow
