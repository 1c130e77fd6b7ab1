// Creates an application together with the ConfigMap of its submitted files, for `submit` and `rerun`.
#pragma once

#include "operator/cli/session.h"
#include "operator/cli/spark_resource.h"

namespace spark_operator::cli {

struct NewApplication {
  SparkResource application;
  Json files;  // A ConfigMap, or null. It is created under a name of its own, which the application is then given.
};

// The name of the ConfigMap with an application's submitted files, or the empty string.
const std::string& SubmittedFilesOf(const Json& application);

// Fails if the name is taken, unless --replace is on.
Task<absl::Status> CheckNameIsFree(Session* session, const SparkResource* application);

// With --replace, it first deletes an application of that name and waits until that has gone. It prints what it has
// created unless -o is given.
Task<absl::StatusOr<SparkResource>> CreateApplication(Session* session, NewApplication wanted);

// Creates it, or gives the one that exists the same data.
Task<absl::Status> ApplyConfigMap(Session* session, Json map);

}  // namespace spark_operator::cli
