// The fields of status that both APIs share: the queue's, executor failures, retries and the deadline's start.
#pragma once

#include "operator/base/json.h"
#include "steps/status.h"

namespace spark_operator::apis {

void DecodeAdditions(const Json& stored, steps::Status& status);
void EncodeAdditions(const steps::Status& status, Json& out);
// As status has them: an object of those that are set.
Json EncodeQueueLimits(const steps::QueueLimits& limits);

// `wanted`, or null if `stored` lacks nothing but what an earlier release's CRD would prune again.
Json IfWorthWriting(Json wanted, const Json& stored);

}  // namespace spark_operator::apis
