// Drivers' PodDisruptionBudgets: their cache, and the requests that create and delete them.
#pragma once

#include <optional>
#include <string>

#include "operator/controllers/application/attempt_memory.h"

namespace spark_operator::controllers {

struct BudgetView : kube::Object {
  std::string application_key;  // Empty if it is not one of ours.
  std::string attempt;
};

class Budgets {
 public:
  Budgets(const apis::ApiNames* names, kube::Client* client);

  kube::Store<BudgetView>& store() { return store_; }

  // If the application has several, one of an earlier attempt is returned.
  std::optional<steps::Budget> Of(const kube::ObjectMeta& application, const AttemptMemory& memory) const;

  Task<absl::Status> Create(kube::ObjectMeta application, PodPtr driver, AttemptMemory* memory);
  Task<absl::Status> Delete(kube::ObjectMeta application, std::string name, AttemptMemory* memory);

 private:
  const apis::ApiNames* const names_;
  kube::Store<BudgetView> store_;
};

}  // namespace spark_operator::controllers
