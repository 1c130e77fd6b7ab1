// Looks up applications and their pods. An API group whose CRD is missing, or to which the user has no rights, is
// skipped if another answers.
#pragma once

#include "operator/cli/application.h"
#include "operator/cli/session.h"

namespace spark_operator::cli {

// `name` may be as `-o name` prints it.
Task<absl::StatusOr<Application>> FindApplication(Session* session, std::string name);
// Sorted by namespace and name.
Task<absl::StatusOr<std::vector<Application>>> FindApplications(Session* session, std::string selector);
// Adds the pods to the application's run.
Task<absl::Status> FindPods(Session* session, Application* application);

}  // namespace spark_operator::cli
