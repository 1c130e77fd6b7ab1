// From a failed request to what the steps are told of it.
#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "steps/refusal.h"

namespace spark_operator::controllers {

steps::Refusal RefusalOf(const absl::Status& error);

// The error for an object that exists and is not ours. Its code is kAlreadyExists.
absl::Status NameTaken(std::string_view kind, std::string_view name);

// The server answered with a refusal, or we did. After any other error, the request may have taken effect.
bool IsDefinite(const absl::Status& error);

}  // namespace spark_operator::controllers
