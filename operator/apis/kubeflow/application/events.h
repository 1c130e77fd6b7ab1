// The Events of an application, under the reasons that Kubeflow's operator gives them.
#pragma once

#include <vector>

#include "steps/events.h"

namespace spark_operator::apis::kubeflow {

// Of executors, only failures are told.
std::vector<steps::Event> ApplicationEvents(const steps::Status& before, const steps::Status& after);

}  // namespace spark_operator::apis::kubeflow
