#include "operator/apis/kubeflow/schedule/spec.h"

namespace spark_operator::apis::kubeflow {

void ScheduleSpec::Read(SpecReader& in) {
  in("schedule", schedule);
  in("timeZone", time_zone);
  in("suspend", suspend);
  in("concurrencyPolicy", concurrency_policy);
  in("successfulRunHistoryLimit", successful_run_history_limit);
  in("failedRunHistoryLimit", failed_run_history_limit);
  in("template", run_template);
}

ScheduleSpec DecodeScheduleSpec(const Json& spec) { return SpecReader::Decode<ScheduleSpec>(spec); }

}  // namespace spark_operator::apis::kubeflow
