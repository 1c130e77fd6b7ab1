// What `trigger` needs to know of a ScheduledSparkApplication.
#pragma once

#include "operator/apis/api_group.h"

namespace spark_operator::apis::kubeflow {

// Reads concurrencyPolicy alone, so that a schedule with a wrong timetable can still be triggered.
steps::Schedule::Overlap OverlapPolicy(const Json& spec);

// Errors name the field.
absl::StatusOr<Timetable> TimetableOf(const Json& spec);

// A run that stands for no tick, so it leaves the timetable as it is.
Json TriggeredRun(const Json& schedule, absl::Time time, Trigger trigger);

}  // namespace spark_operator::apis::kubeflow
