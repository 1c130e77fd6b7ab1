#include "operator/apis/kubeflow/application/airflow.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace spark_operator::apis::kubeflow {

std::optional<steps::TaskTry> AirflowTry(const StringMap& driver_labels, const Options& options) {
  steps::TaskTry found;
  if (!absl::SimpleAtoi(Lookup(driver_labels, "try_number"), &found.number)) return std::nullopt;
  for (const char* label : {"dag_id", "task_id", "run_id"}) {
    const std::string& value = Lookup(driver_labels, label);
    if (value.empty()) return std::nullopt;
    absl::StrAppend(&found.task, value, "/");
  }
  // A task that is not mapped has the index -1, which Airflow leaves out.
  if (const std::string& index = Lookup(driver_labels, "map_index"); index != "-1") found.task += index;
  if (options.airflow_startup_timeout > absl::ZeroDuration()) found.patience = options.airflow_startup_timeout;
  return found;
}

}  // namespace spark_operator::apis::kubeflow
