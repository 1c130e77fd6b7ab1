#include "steps/application/live/budget.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

std::optional<Request> NeededChange(const Snapshot& in) {
  const bool wanted = in.settings.driver_budgets && in.app.wants_budget;
  if (in.budget && (!wanted || in.budget->is == Budget::Is::kOfEarlierAttempt))
    return request::WithdrawBudget{in.budget->name};
  if (!wanted || (in.budget && in.budget->is == Budget::Is::kCurrent)) return std::nullopt;
  return request::CreateBudget{};
}

absl::Time RetryAt(const Snapshot& in) {
  if (!in.budget_failure) return absl::InfinitePast();
  return in.budget_failure->at + PauseAfter(in.budget_failure->count);
}

}  // namespace

StepResult BudgetStep(const Snapshot& in) {
  const std::optional<Request> change = NeededChange(in);
  if (!change || in.now < RetryAt(in)) return Proceed{};
  return *change;
}

StepResult DropBudgetStep(const Snapshot& in) {
  if (!in.budget) return Proceed{};
  return request::DeleteBudget{in.budget->name};
}

Wait WithBudgetRetry(const Snapshot& in, Wait wait) {
  if (in.now >= RetryAt(in)) return wait;
  const std::optional<Request> change = NeededChange(in);
  if (!change) return wait;
  const char* verb = std::holds_alternative<request::CreateBudget>(*change) ? "created" : "deleted";
  const Cause cause = {Reason::kDisruptionBudgetFailed,
                       absl::StrCat("The driver's budget cannot be ", verb, ": ", in.budget_failure->error)};
  return {std::min(wait.until, RetryAt(in)), wait.cause.value_or(cause)};
}

}  // namespace spark_operator::steps
