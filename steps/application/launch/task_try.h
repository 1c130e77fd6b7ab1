// Applications that are tries of a workflow's task.
#pragma once

#include "steps/application/snapshot.h"

namespace spark_operator::steps {

// When the task stops waiting for the application to start. Never, once it has, or after the first attempt.
absl::Time TaskGivesUpAt(const Application& app, const Status& status);

// No attempt may follow this ending, because the task has moved on.
bool EndedForItsTask(const Entry& ending);

}  // namespace spark_operator::steps
