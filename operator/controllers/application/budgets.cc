#include "operator/controllers/application/budgets.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "operator/base/status.h"
#include "operator/controllers/framework/companions.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {
namespace {

kube::ObjectPtr DecodeBudget(const apis::ApiNames& names, const Json& object, const kube::Object* /*previous*/) {
  const Json& owner = kube::OwnerOfKind(At(object, "metadata"), names.api_version, names.kind);
  auto view = std::make_shared<BudgetView>();
  view->meta = kube::ReadMeta(object);
  view->attempt = Text(At(object, "metadata", "annotations", kAttemptAnnotation));
  if (view->attempt.empty() && names.inherits_budgets) view->attempt = "0";
  // Without our mark it is a user's own, whoever owns it.
  if (owner.is_null() || view->attempt.empty()) return view;
  view->application_key = kube::Key(view->meta.ns, Text(At(owner, "name")));
  view->application_uid = Text(At(owner, "uid"));
  view->index_keys = {view->application_uid};
  return view;
}

bool IsOf(const kube::ObjectPtr& budget, const kube::ObjectMeta& application) {
  return budget && !budget->meta.deletion_time &&
         static_cast<const BudgetView&>(*budget).application_uid == application.uid;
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
  if (!run[2].empty() && !names.inherits_budgets) selected[names.run_label] = run[2];
  return budget;
}

}  // namespace

// Not by the operator's name, so that an instance finds the budget of an application that it takes over.
Budgets::Budgets(const apis::ApiNames* names, kube::Client* client)
    : names_(names),
      store_(client, kube::kBudgets, std::bind_front(DecodeBudget, std::cref(*names)),
             LabelSelector::Parse(names->application_label).value()) {}

std::optional<steps::Budget> Budgets::Of(const kube::ObjectMeta& application, const AttemptMemory& memory) const {
  using enum steps::Budget::Is;
  std::optional<steps::Budget> found;
  if (!memory.unconfirmed_budget.empty()) found = {memory.unconfirmed_budget, kUnconfirmed};
  for (const kube::ObjectPtr& budget : store_.cache().Find(application.uid)) {
    if (budget->meta.deletion_time || budget->meta.ns != application.ns) continue;
    if (static_cast<const BudgetView&>(*budget).attempt != absl::StrCat(memory.attempt))
      return steps::Budget{budget->meta.name, kOfEarlierAttempt};
    found = {budget->meta.name, kCurrent};
  }
  return found;
}

Task<absl::Status> Budgets::Perform(steps::Action action, kube::ObjectMeta application, PodPtr driver,
                                    AttemptMemory* memory) {
  using enum steps::Action::Kind;
  const bool creates = action.kind == kCreateBudget;
  Task<absl::Status> change = creates ? Create(application, driver, memory) : Delete(application, action.pod, memory);
  const absl::Status result = co_await std::move(change);
  if (action.kind == kDeleteBudget) co_return result;
  const int failures = std::exchange(memory->budget_failure, {}).value_or(steps::BudgetFailure()).count;
  if (!result.ok()) {
    const char* verb = creates ? "created" : "deleted";
    memory->budget_failure = {
        {"DisruptionBudgetFailed", absl::StrCat("The driver's budget cannot be ", verb, ": ", result.message())},
        failures + 1,
        absl::Now()};
  }
  co_return absl::OkStatus();
}

Task<absl::Status> Budgets::Create(kube::ObjectMeta application, PodPtr driver, AttemptMemory* memory) {
  const std::string& name = driver->meta.name;
  Json budget = BudgetFor(*names_, *driver);
  Mark(*names_, application, memory->attempt, budget);
  absl::StatusOr<kube::ObjectPtr> stored = co_await store_.Create(budget, nullptr);
  if (!stored.ok() && kube::HttpCode(stored.status()) / 100 != 4) memory->unconfirmed_budget = name;
  if (kube::IsNameTaken(stored.status())) {
    CO_ASSIGN_OR_RETURN(stored, co_await store_.Read(application.ns, name));
    if (!IsOf(*stored, application)) co_return NameTaken(kube::kBudgets.kind, name);
    if (!store_.cache().Get((*stored)->meta.key())) {
      // It has lost the label that the watch selects by.
      Json patch;
      patch["metadata"]["labels"] = At(budget, "metadata", "labels");
      stored = co_await store_.Patch(*stored, std::move(patch));
    }
  }
  if (stored.ok()) memory->unconfirmed_budget.clear();
  co_return stored.status();
}

Task<absl::Status> Budgets::Delete(kube::ObjectMeta application, std::string name, AttemptMemory* memory) {
  kube::ObjectPtr budget = store_.cache().Get(kube::Key(application.ns, name));
  if (!IsOf(budget, application)) {
    const absl::StatusOr<kube::ObjectPtr> live = co_await store_.Read(application.ns, name);
    if (!live.ok() && kube::HttpCode(live.status()) != 403) co_return live.status();
    budget = live.value_or(nullptr);
  }
  absl::Status result;
  if (IsOf(budget, application)) result = (co_await store_.Delete(budget)).status();
  if (kube::IsConflict(result)) result = absl::OkStatus();  // The name is another's by now.
  if (result.ok() && memory->unconfirmed_budget == name) memory->unconfirmed_budget.clear();
  co_return result;
}

}  // namespace spark_operator::controllers
