// Watches an application, for --wait.
#pragma once

#include <functional>
#include <vector>

#include "operator/cli/session.h"
#include "operator/cli/spark_resource.h"

namespace spark_operator::cli {

inline constexpr absl::Duration kLongestOutage = absl::Minutes(10);

// Calls `is_done` with each version until it returns true or the application is gone, and returns the last version.
// It retries through an outage of the API server, and fails at the deadline, which is on the steady clock.
Task<absl::StatusOr<SparkResource>> Follow(Session* session, SparkResource application,
                                           std::function<bool(const SparkResource&)> is_done,
                                           absl::Time deadline = absl::InfiniteFuture());

// Deletes an application. Returns it if it has yet to go, as while its driver stops.
Task<absl::StatusOr<std::optional<SparkResource>>> Delete(Session* session, SparkResource application);
Task<absl::Status> AwaitRemoval(Session* session, SparkResource application);

// Shows the progress of each in turn, with --logs also its log, and updates it. Fails unless all succeed.
Task<absl::Status> AwaitOutcomes(Session* session, std::vector<SparkResource>* applications,
                                 absl::Time deadline = absl::InfiniteFuture());

// Prints what was just created as -o asks. With --wait or --logs it first awaits the outcomes.
Task<absl::Status> ReportCreated(Session* session, std::vector<SparkResource> applications);

}  // namespace spark_operator::cli
