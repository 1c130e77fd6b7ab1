// Performs what steps::DecideLeftovers asks for under one application's name.
#pragma once

#include <string>

#include "operator/controllers/application/context.h"

namespace spark_operator::controllers {

// It sends no request unless something is left over.
Task<absl::Status> ClearLeftovers(ApplicationContext* context, std::string key);

}  // namespace spark_operator::controllers
