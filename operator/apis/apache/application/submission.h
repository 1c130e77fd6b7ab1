// From a spec to what spark-submit would be given.
#pragma once

#include "operator/apis/apache/application/spec.h"
#include "operator/apis/dialect.h"

namespace spark_operator::apis {

// `names` has the labels for the pods. Errors name the field. A property that is replaced adds to `warnings`.
absl::StatusOr<spark::Submission> SubmissionOf(const AttemptIdentity& who, const ApacheSpec& spec,
                                               const ApiNames& names, std::vector<std::string>& warnings);

}  // namespace spark_operator::apis
