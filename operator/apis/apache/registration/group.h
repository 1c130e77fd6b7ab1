// The kinds of spark.apache.org.
#pragma once

#include <string>

#include "operator/apis/api_group.h"

namespace spark_operator::apis {

// `operator_name` labels the pods that this operator creates and watches.
ApiGroup ApacheGroup(const std::string& operator_name, bool isolates_executors);

}  // namespace spark_operator::apis
