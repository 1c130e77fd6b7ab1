// From a pod's JSON to what the observers need to know of it.
#pragma once

#include "observers/pod.h"
#include "operator/base/json_parser.h"
#include "operator/kube/object.h"

namespace spark_operator::pods {

// `before` is the same pod as it was last seen, or null.
observers::Pod ReadPod(const kube::ObjectMeta& meta, const Json& object, const observers::Pod* before);

// The fields of a pod that no view reads. They are most of its size.
JsonFields UnreadPodFields();

}  // namespace spark_operator::pods
