// A Kueue Workload as the cache holds it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "operator/apis/dialect.h"
#include "operator/kube/object.h"
#include "steps/kueue/kueue.h"

namespace spark_operator::controllers {

inline constexpr kube::Resource kWorkloads = {"kueue.x-k8s.io/v1beta2", "Workload", "workloads"};

struct WorkloadView : kube::Object {
  steps::kueue::Workload observed;
  std::string owner_name;
  std::string attempt;  // These two are empty on a Workload that another operator made.
  std::string pod_sets_digest;
  std::string size_digest;
  std::string conditions;  // As JSON. A merge patch replaces the whole list.
};
using WorkloadPtr = std::shared_ptr<const WorkloadView>;

WorkloadPtr DecodeWorkload(const apis::ApiNames& owner, const Json& object, const WorkloadView* previous);

}  // namespace spark_operator::controllers
