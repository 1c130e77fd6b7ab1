// The [NAMESPACE:]NAME that spark-submit's --kill and --status take.
#pragma once

#include <string>
#include <vector>

#include "operator/cli/session.h"
#include "operator/cli/spark_resource.h"

namespace spark_operator::cli {

struct SubmissionId {
  // Errors name `flag`.
  static absl::StatusOr<SubmissionId> Parse(std::string_view flag, std::string_view text);
  bool Matches(std::string_view candidate) const;

  std::string ns;    // May be empty.
  std::string name;  // Of a driver pod or an application. A final "*" stands for any ending.
};

// The applications of the session's namespace that have such a name, or such a driver.
Task<absl::StatusOr<std::vector<SparkResource>>> FindBySubmissionId(Session* session, SubmissionId id);

}  // namespace spark_operator::cli
