// Looking up jobs, and their pods, in the APIs that were asked for.
#pragma once

#include "operator/cli/session.h"

namespace spark_operator::cli {

// An API whose CRD is missing, or to which the user has no rights, is passed over if the other answers.
// `name` may be as `-o name` prints it.
Task<absl::StatusOr<Job>> FindJob(Session* session, std::string name);
Task<absl::StatusOr<std::vector<Job>>> FindJobs(Session* session, std::string selector);
Task<absl::StatusOr<JobPods>> FindPods(Session* session, const Job* job);

}  // namespace spark_operator::cli
