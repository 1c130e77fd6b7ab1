// From a pod's JSON to what the observers need to know of it.
#pragma once

#include "observers/pod.h"
#include "operator/base/json_parser.h"
#include "operator/kube/object.h"

namespace spark_operator::controllers {

// `before` is the same pod as it was last seen, or null.
observers::Pod ReadPod(const kube::ObjectMeta& meta, const Json& object, const observers::Pod* before);

// The bulk of a pod, which none of its views looks at.
JsonFields UnreadPodFields();

bool IsReady(const Json& object);

}  // namespace spark_operator::controllers
