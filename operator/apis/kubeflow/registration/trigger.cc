#include "operator/apis/kubeflow/registration/trigger.h"

#include <nlohmann/json.hpp>

#include "operator/apis/kubeflow/schedule/schedule.h"
#include "operator/base/names.h"

namespace spark_operator::apis::kubeflow {

steps::Schedule::Overlap OverlapPolicy(const Json& spec) {
  using enum steps::Schedule::Overlap;
  const std::string policy = DecodeScheduleSpec(spec).concurrency_policy;
  return policy == "Forbid" ? kForbid : policy == "Replace" ? kReplace : kAllow;
}

Json TriggeredRun(const Json& schedule) {
  const AttemptIdentity who = {.ns = Text(At(schedule, "metadata", "namespace")),
                               .name = Text(At(schedule, "metadata", "name")),
                               .labels = TextMap(At(schedule, "metadata", "labels"))};
  Json run = BuildRun(who, DecodeScheduleSpec(At(schedule, "spec")), absl::UnixEpoch(), {});
  Json& metadata = run["metadata"];
  metadata.erase("name");
  metadata["generateName"] = AsServiceName(who.name.substr(0, 40), "-now") + "-";
  metadata["annotations"] = {{kTriggeredAnnotation, "true"}};
  return run;
}

}  // namespace spark_operator::apis::kubeflow
