// From a decoded spec to an attempt's objects.
#pragma once

#include <string>
#include <vector>

#include "operator/apis/dialect.h"
#include "operator/apis/kubeflow/driver/spec.h"
#include "operator/apis/kubeflow/options.h"

namespace spark_operator::apis::kubeflow {

// The spec must have passed CheckEmbedded, which gave the `warnings`. `digest` is its SpecDigest.
// Errors name the field.
absl::StatusOr<spark::DriverObjects> BuildAttempt(const AttemptIdentity& who, const KubeflowSpec& spec,
                                                  const std::string& digest, std::vector<std::string> warnings,
                                                  const Options& options, const spark::TemplateReader& read_template);

}  // namespace spark_operator::apis::kubeflow
