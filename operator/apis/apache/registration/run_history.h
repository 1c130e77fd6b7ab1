// A run's history in spark.apache.org, whose status lists every transition.
#pragma once

#include "operator/apis/run_history.h"

namespace spark_operator::apis {

RunHistory ReadApacheHistory(const Json& stored, const steps::Status& status);

}  // namespace spark_operator::apis
