// Watching one application until something is so.
#pragma once

#include <functional>
#include <vector>

#include "operator/cli/session.h"

namespace spark_operator::cli {

// Shows `is_done` each version until it says so or the application is gone, and returns the last. It outlasts an API
// server that is away for a while.
Task<absl::StatusOr<Job>> Follow(Session* session, Job job, std::function<bool(const Job&)> is_done);

// Prints what was just created as -o asks. With --wait it shows the progress, and fails unless all succeed.
Task<absl::Status> ReportCreated(Session* session, std::vector<Job> jobs);

}  // namespace spark_operator::cli
