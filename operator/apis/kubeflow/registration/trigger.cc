#include "operator/apis/kubeflow/registration/trigger.h"

#include <nlohmann/json.hpp>

#include "operator/apis/kubeflow/schedule/schedule.h"
#include "operator/base/names.h"
#include "operator/base/status.h"

namespace spark_operator::apis::kubeflow {
namespace {

// Without a zone the operator's counts, which is UTC in its image. The zone of a user's machine must not.
ScheduleSpec WithKnownZone(const Json& spec) {
  ScheduleSpec schedule = DecodeScheduleSpec(spec);
  if (schedule.time_zone.empty() || schedule.time_zone == "Local") schedule.time_zone = "UTC";
  return schedule;
}

}  // namespace

steps::Schedule::Overlap OverlapPolicy(const Json& spec) {
  using enum steps::Schedule::Overlap;
  const std::string policy = DecodeScheduleSpec(spec).concurrency_policy;
  return policy == "Forbid" ? kForbid : policy == "Replace" ? kReplace : kAllow;
}

absl::StatusOr<Timetable> TimetableOf(const Json& spec) {
  const ScheduleSpec schedule = WithKnownZone(spec);
  ASSIGN_OR_RETURN(const Cron cron, Cron::Parse(schedule.schedule, schedule.time_zone));
  return Timetable{std::bind_front(&Cron::Next, cron), std::bind_front(&Cron::StartOf, cron)};
}

Json TriggeredRun(const Json& schedule, absl::Time time, Trigger trigger) {
  const AttemptIdentity who = IdentityOf(At(schedule, "metadata"));
  Json run = BuildRun(who, WithKnownZone(At(schedule, "spec")), time, {});
  Json& metadata = run["metadata"];
  metadata["annotations"].erase(kTickAnnotation);
  metadata["annotations"][kTriggeredAnnotation] = trigger == Trigger::kBackfill ? kBackfill : "true";
  if (trigger == Trigger::kBackfill) return run;
  metadata.erase("name");
  metadata["generateName"] = AsServiceName(who.name.substr(0, 40), "-now") + "-";
  return run;
}

}  // namespace spark_operator::apis::kubeflow
