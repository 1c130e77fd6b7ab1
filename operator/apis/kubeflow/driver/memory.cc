// Another size than the written one, from sizing or after an OOM kill. memoryLimit follows the request upwards.

#include "operator/apis/kubeflow/driver/plan.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/apis/native/limits.h"
#include "operator/apis/out_of_memory.h"
#include "operator/base/quantity.h"

namespace spark_operator::apis::kubeflow {
namespace {

// In MiB, or 0 if it has none of its own.
int64_t MemoryLimitOf(const Role& role) {
  return spark::WholeUnits(ParseQuantity(role.memory_limit).value_or(0) / (1 << 20));
}

void SetMemoryLimit(Role& role, int64_t mebibytes) {
  role.memory_limit = absl::StrCat(mebibytes, "Mi");
  role.container["resources"]["limits"]["memory"] = role.memory_limit;
}

}  // namespace

absl::Status SizeRoles(Plan& plan) {
  if (!plan.spec.shared.sizing.is_on()) return absl::OkStatus();
  const auto room = [&](const Role& role) {
    return native::RoomForMemory(native::PoliciesOf(plan.who), role.AsTemplate(), plan.conf());
  };
  const std::string& schedule = Lookup(plan.who.labels, kScheduleLabel);
  const SizingInput input = {plan.spec.shared, plan.who, schedule.empty() ? plan.who.name : schedule, room(plan.driver),
                             room(plan.executor)};
  ASSIGN_OR_RETURN(plan.sizing, ApplySizing(input, plan.submission, plan.warnings));
  for (Role* role : plan.roles()) {
    const steps::Sizes& applied = plan.sizing->applied;
    const int64_t request = (role->is_driver() ? applied.driver : applied.executor).total();
    if (!role->memory_limit.empty() && MemoryLimitOf(*role) < request) SetMemoryLimit(*role, request);
  }
  return absl::OkStatus();
}

absl::Status RaiseMemoryOfRoles(Plan& plan) {
  if (plan.who.raises == steps::MemoryRaises()) return absl::OkStatus();
  for (Role* role : plan.roles()) {
    const int64_t limit = MemoryLimitOf(*role);
    const RetryPolicySpec retry = native::RetryWithinLimits(native::PoliciesOf(plan.who), plan.spec.shared.retry_policy,
                                                            role->AsTemplate(), plan.conf());
    ASSIGN_OR_RETURN(const int64_t raised, RaiseMemory(retry, plan.who.raises, role->name, limit, plan.submission));
    if (raised != limit) SetMemoryLimit(*role, raised);
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::apis::kubeflow
