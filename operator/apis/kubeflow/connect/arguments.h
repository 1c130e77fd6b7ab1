// A Connect server's properties as the arguments of its container.
#pragma once

#include <string>
#include <vector>

#include "operator/spark/conf.h"

namespace spark_operator::apis::kubeflow {

// The kubelet fills in each $(NAME) that `container` may define. All else stays text, and what looks like a variable
// adds to `warnings`, which never quote a value.
std::vector<std::string> PropertyArguments(const spark::Conf& conf, const Json& container,
                                           std::vector<std::string>& warnings);

}  // namespace spark_operator::apis::kubeflow
