// Watches an application, for --wait.
#pragma once

#include <functional>
#include <vector>

#include "operator/cli/application.h"
#include "operator/cli/session.h"

namespace spark_operator::cli {

// Calls `is_done` with each version until it returns true or the application is gone, and returns the last version.
// It retries through an outage of the API server.
Task<absl::StatusOr<Application>> Follow(Session* session, Application application,
                                         std::function<bool(const Application&)> is_done);

// Prints what was just created as -o asks. With --wait it shows the progress, and fails unless all succeed.
Task<absl::Status> ReportCreated(Session* session, std::vector<Application> applications);

}  // namespace spark_operator::cli
