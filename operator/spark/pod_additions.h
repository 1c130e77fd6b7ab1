// What a queue's admission adds to pods: a PodTemplateSpec with nothing but labels, annotations, a node selector and
// tolerations.
#pragma once

#include "absl/status/status.h"
#include "operator/base/json.h"

namespace spark_operator::spark {

// A value that the template has stays, and the error names the first that `additions` would change. Nothing is added
// twice. A template of the wrong shape is left for the check that names its field.
absl::Status AddToTemplate(const Json& additions, Json& pod_template);

}  // namespace spark_operator::spark
