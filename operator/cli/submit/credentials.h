// Keeps out of a manifest the credentials that spark-submit would not hand to the driver.
#pragma once

#include <string>
#include <vector>

#include "operator/base/json.h"

namespace spark_operator::cli {

// Removes them from the application's spec, and returns a warning for each. No message quotes a value.
// Fails for the driver's own token, without which the job would run as someone else.
absl::StatusOr<std::vector<std::string>> DropCredentials(Json& application);

}  // namespace spark_operator::cli
