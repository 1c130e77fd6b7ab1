// What an application asks for beside its driver: ConfigMaps, and Services with an Ingress or a route.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "operator/apis/apache/application/spec.h"

namespace spark_operator::apis {

// Errors name the field. An incomplete route is kFailedPrecondition.
absl::StatusOr<std::vector<Json>> ExtraObjects(const ApacheSpec& spec, const std::string& ns);

}  // namespace spark_operator::apis
