#include "operator/pods/lifetime.h"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace spark_operator::pods {
namespace {

absl::Time CreationOf(const Json& object) {
  return Timestamp(At(object, "metadata", "creationTimestamp")).value_or(absl::UnixEpoch());
}

std::optional<steps::Stamp> BindingOf(const Json& object) {
  if (Text(At(object, "spec", "nodeName")).empty()) return std::nullopt;
  const Json& scheduled = FindItem(At(object, "status", "conditions"), "type", "PodScheduled");
  std::optional<absl::Time> at =
      At(scheduled, "status") == "True" ? Timestamp(At(scheduled, "lastTransitionTime")) : std::nullopt;
  if (!at) at = Timestamp(At(object, "status", "startTime"));
  // A pod from a backup may have a status from before its creation.
  return steps::Stamp{std::max(CreationOf(object), at.value_or(absl::InfinitePast())), at.has_value()};
}

// A pod that was rejected, or whose node was lost, has containers that never report an exit.
steps::Stamp LastExitOf(const Json& object) {
  const Json& status = At(object, "status");
  steps::Stamp stamp = {CreationOf(object), !Items(At(status, "containerStatuses")).empty()};
  for (const Json& container : Items(At(status, "containerStatuses"))) {
    const std::optional<absl::Time> exit = Timestamp(At(container, "state", "terminated", "finishedAt"));
    stamp = {std::max(stamp.second, exit.value_or(stamp.second)), stamp.is_exact && exit};
  }
  if (stamp.is_exact) return stamp;
  for (const Json& condition : Items(At(status, "conditions")))
    stamp.second = std::max(stamp.second, Timestamp(At(condition, "lastTransitionTime")).value_or(stamp.second));
  return stamp;
}

bool HaveAllExited(const Json& object) {
  const auto has_exited = [](const Json& container) { return !At(container, "state", "terminated").is_null(); };
  const std::vector<Json>& containers = Items(At(object, "status", "containerStatuses"));
  return !containers.empty() && std::ranges::all_of(containers, has_exited) &&
         std::ranges::all_of(Items(At(object, "status", "initContainerStatuses")), has_exited);
}

std::optional<steps::Stamp> EndOf(const kube::ObjectMeta& meta, const Json& object) {
  const std::string& phase = Text(At(object, "status", "phase"));
  std::optional<steps::Stamp> end;
  if (phase == "Succeeded" || phase == "Failed") end = LastExitOf(object);
  // A pod that is deleted without grace is gone, although our finalizer may keep its object and a later exit.
  if (meta.deletion_time && meta.deletion_grace == absl::ZeroDuration() && (!end || *meta.deletion_time < end->second))
    end = {*meta.deletion_time};
  if (end) return end;
  if (At(object, "metadata", "labels", "spark-role") == "executor" || !HaveAllExited(object)) return std::nullopt;
  // An application's last write follows its driver's exit at once, so it cannot wait for the final phase.
  steps::Stamp foreseen = LastExitOf(object);
  foreseen.takes_effect_after = steps::kFinalPhaseFollowsAfter;
  return foreseen;
}

}  // namespace

steps::Lifetime ReadLifetime(const kube::ObjectMeta& meta, const Json& object, const steps::Lifetime* earlier,
                             absl::Time now) {
  const steps::Lifetime known = earlier != nullptr ? *earlier : steps::Lifetime();
  return steps::LifetimeOf(known.was_bound() ? std::nullopt : BindingOf(object),
                           known.has_ended() ? std::nullopt : EndOf(meta, object), earlier, now);
}

}  // namespace spark_operator::pods
