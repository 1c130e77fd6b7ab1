// What `list` and `status` say of a schedule and of a Connect server.
#pragma once

#include "operator/apis/overview.h"
#include "operator/base/json.h"

namespace spark_operator::apis::kubeflow {

Overview ScheduleOverview(const Json& schedule);
Overview ConnectOverview(const Json& connect);

}  // namespace spark_operator::apis::kubeflow
