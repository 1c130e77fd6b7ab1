// Drivers' PodDisruptionBudgets: their cache, and the requests that create and delete them.
#pragma once

#include <optional>
#include <string>

#include "operator/controllers/application/launcher.h"
#include "steps/application/decision.h"

namespace spark_operator::controllers {

struct BudgetView : kube::Object {
  std::string application_key;  // Empty if no application owns it.
  std::string application_uid;
  std::string attempt;
};

class Budgets {
 public:
  Budgets(const apis::ApiNames* names, kube::Client* client);

  kube::Store& store() { return store_; }

  // Of several, one that has to go comes first.
  std::optional<steps::Budget> Of(const kube::ObjectMeta& application, const AttemptMemory& memory) const;

  // For the three actions on budgets. `driver` is needed only to create one.
  Task<absl::Status> Perform(steps::Action action, kube::ObjectMeta application, PodPtr driver, AttemptMemory* memory);

 private:
  Task<absl::Status> Create(kube::ObjectMeta application, PodPtr driver, AttemptMemory* memory);
  Task<absl::Status> Delete(kube::ObjectMeta application, std::string name, AttemptMemory* memory);

  const apis::ApiNames* const names_;
  kube::Store store_;
};

}  // namespace spark_operator::controllers
