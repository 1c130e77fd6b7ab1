// spec.sizing: what it allows, and the chosen memory as properties.
#pragma once

#include <optional>
#include <string>

#include "operator/apis/dialect.h"
#include "operator/apis/shared_spec.h"

namespace spark_operator::apis {

// On the driver pod: the steps::Sizing that it was built with.
inline constexpr const char* kSizingAnnotation = "spark.operator/sizing";

// What policies leave for the memory of one role's Spark container.
struct MemoryRoom {
  std::optional<int64_t> most;  // In MiB.
  bool is_enforced = false;
};

// Errors name the field.
absl::Status CheckSizing(const SizingSpec& spec);

struct SizingInput {
  const RunPolicySpec& spec;
  const AttemptIdentity& who;
  std::string default_key;
  MemoryRoom driver;
  MemoryRoom executor;
};
// For a spec whose sizing is on. Gives the submission the memory that was chosen for the attempt, if any was.
absl::StatusOr<steps::Sizing> ApplySizing(const SizingInput& in, spark::Submission& submission,
                                          std::vector<std::string>& warnings);

// Notes it on the driver pod, with what a retry has added to the submission since.
absl::Status AnnotateSizing(steps::Sizing sizing, const spark::Submission& submission, Json& pod);
std::optional<steps::Sizing> SizingOfDriver(const Json& pod);

}  // namespace spark_operator::apis
