#include "operator/controllers/application/budgets.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_split.h"
#include "operator/apis/restore.h"
#include "operator/base/status.h"
#include "operator/controllers/framework/companions.h"
#include "operator/kube/api_error.h"
#include "operator/pods/annotations.h"

namespace spark_operator::controllers {
namespace {

using BudgetPtr = std::shared_ptr<const BudgetView>;

BudgetPtr DecodeBudget(const apis::ApiNames& names, const Json& object, const BudgetView* /*previous*/) {
  const Json& owner = kube::OwnerOfKind(At(object, "metadata"), names.api_version, names.kind);
  auto view = std::make_shared<BudgetView>();
  view->meta = kube::ReadMeta(object);
  view->attempt = Text(At(object, "metadata", "annotations", pods::kAttemptAnnotation));
  if (view->attempt.empty() && names.budget_convention == apis::BudgetConvention::kUpstreams) view->attempt = "0";
  view->may_be_adopted = !view->attempt.empty() && apis::IsRestoredWithoutOwner(At(object, "metadata"));
  // Without our annotation it is a user's own budget, even if the application owns it.
  if (owner.is_null() || view->attempt.empty()) return view;
  view->application_key = kube::Key(view->meta.ns, Text(At(owner, "name")));
  view->owner_uid = Text(At(owner, "uid"));
  view->index_keys = {view->owner_uid};
  return view;
}

bool IsOf(const BudgetPtr& budget, const kube::ObjectMeta& application) {
  return budget && !budget->meta.deletion_time && budget->owner_uid == application.uid;
}

Json BudgetFor(const apis::ApiNames& names, const PodView& driver) {
  const std::vector<std::string> run = absl::StrSplit(driver.run, '/');
  Json budget = {{"apiVersion", kube::kBudgets.api_version}, {"kind", kube::kBudgets.kind}};
  budget["metadata"]["namespace"] = driver.meta.ns;
  budget["metadata"]["name"] = driver.meta.name;
  budget["metadata"]["labels"][names.operator_label.first] = names.operator_label.second;
  budget["metadata"]["labels"][names.application_label] = run[1];
  budget["spec"]["minAvailable"] = 1;
  Json& selected = budget["spec"]["selector"]["matchLabels"];
  selected[names.application_label] = run[1];
  selected["spark-role"] = "driver";
  if (!run[2].empty() && names.budget_convention == apis::BudgetConvention::kOurs) selected[names.run_label] = run[2];
  return budget;
}

}  // namespace

// The watch does not select by the operator's name, so that an instance finds the budget of an application that it
// takes over.
Budgets::Budgets(const apis::ApiNames* names, kube::Client* client)
    : names_(names),
      store_(client, kube::kBudgets, std::bind_front(DecodeBudget, std::cref(*names)),
             LabelSelector::Parse(names->application_label).value()) {}

std::optional<steps::Budget> Budgets::Of(const kube::ObjectMeta& application, const AttemptMemory& memory) const {
  using enum steps::Budget::Is;
  std::optional<steps::Budget> found;
  if (!memory.unconfirmed_budget.empty()) found = {memory.unconfirmed_budget, kUnconfirmed};
  for (const BudgetPtr& budget : store_.Find(application.uid)) {
    if (budget->meta.deletion_time || budget->meta.ns != application.ns) continue;
    if (budget->attempt != absl::StrCat(memory.attempt)) return steps::Budget{budget->meta.name, kOfEarlierAttempt};
    found = {budget->meta.name, kCurrent};
  }
  return found;
}

Task<absl::Status> Budgets::Create(kube::ObjectMeta application, PodPtr driver, AttemptMemory* memory) {
  Json budget = BudgetFor(*names_, *driver);
  AnnotateAttempt(application, memory->attempt, budget);
  const Owner owner = {kube::ResourceOf(*names_), application};
  const absl::Status result = (co_await EnsureOwned(&store_, owner, std::move(budget), {})).status();
  if (result.ok()) memory->unconfirmed_budget.clear();
  if (!result.ok() && (!IsDefinite(result) || kube::IsUndone(result))) memory->unconfirmed_budget = driver->meta.name;
  co_return result;
}

Task<absl::Status> Budgets::Delete(kube::ObjectMeta application, std::string name, AttemptMemory* memory) {
  BudgetPtr budget = store_.Get(kube::Key(application.ns, name));
  if (!IsOf(budget, application)) {
    const absl::StatusOr<BudgetPtr> live = co_await store_.Read(application.ns, name);
    if (!live.ok() && kube::HttpCode(live.status()) != 403) co_return live.status();
    budget = live.value_or(nullptr);
  }
  absl::Status result;
  if (IsOf(budget, application)) result = (co_await store_.Delete(budget)).status();
  if (kube::IsConflict(result)) result = absl::OkStatus();  // Another object has the name by now.
  if (result.ok() && memory->unconfirmed_budget == name) memory->unconfirmed_budget.clear();
  co_return result;
}

}  // namespace spark_operator::controllers
