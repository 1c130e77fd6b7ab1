// What `submit` is to create, from files or from spark-submit's flags. It needs no cluster.
#pragma once

#include <vector>

#include "operator/cli/arguments.h"
#include "operator/cli/create.h"

namespace spark_operator::cli {

struct Submission {
  std::vector<Json> config_maps;  // But for the applications' own files.
  std::vector<NewApplication> applications;
  StringMap implied_flags;  // Those that Spark's properties stand for. A flag that is given wins.
};

// Prints each error and warning on standard error, and fails if there is an error.
absl::StatusOr<Submission> ReadSubmission(const Arguments& arguments);

}  // namespace spark_operator::cli
