// Reads from a pod's JSON when it took up room on a node.
#pragma once

#include "operator/kube/object.h"
#include "steps/usage/lifetime.h"

namespace spark_operator::pods {

// `earlier` is from the same pod as it was last seen, or null.
steps::Lifetime ReadLifetime(const kube::ObjectMeta& meta, const Json& object, const steps::Lifetime* earlier,
                             absl::Time now);

}  // namespace spark_operator::pods
