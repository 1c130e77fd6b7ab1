#include "operator/spark/demand.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "operator/base/quantity.h"
#include "operator/base/status.h"

namespace spark_operator::spark {
namespace {

// A request that is left out equals the limit.
Amounts ContainerAmounts(const Json& container, std::string_view side) {
  Amounts amounts;
  for (const std::string_view each : {std::string_view("limits"), side}) {
    const Json& given = At(container, "resources", each);
    for (const auto& [name, text] : TextMap(given)) {
      amounts[name] = At(given, name).is_number() ? At(given, name).get<double>() : ParseQuantity(text).value_or(0);
    }
  }
  return amounts;
}

// `side` is "requests" or "limits". An init container with restartPolicy Always runs on beside the others.
Amounts PodAmounts(const Json& spec, std::string_view side) {
  Amounts lasting;
  Amounts at_start;
  for (const Json& container : Items(At(spec, "initContainers"))) {
    const bool lasts = Text(At(container, "restartPolicy")) == "Always";
    for (const auto& [name, amount] : ContainerAmounts(container, side)) {
      at_start[name] = std::max(at_start[name], lasting[name] + amount);
      if (lasts) lasting[name] += amount;
    }
  }
  for (const Json& container : Items(At(spec, "containers"))) {
    for (const auto& [name, amount] : ContainerAmounts(container, side)) lasting[name] += amount;
  }
  for (const auto& [name, amount] : at_start) lasting[name] = std::max(lasting[name], amount);
  return lasting;
}

Amounts Total(const JobDemand& job, Amounts RoleDemand::* side) {
  Amounts total;
  for (const RoleDemand* role : {&job.driver, &job.executors}) {
    if (role->count == 0) continue;
    for (const auto& [name, amount] : role->*side) total[name] += amount * static_cast<double>(role->count);
  }
  return total;
}

}  // namespace

RoleDemand DemandOfPods(const Json& pod_spec, int64_t count) {
  return {count, PodAmounts(pod_spec, "requests"), PodAmounts(pod_spec, "limits")};
}

Amounts JobDemand::Requests() const { return Total(*this, &RoleDemand::requests); }

Amounts JobDemand::QuotaUsage() const {
  Amounts usage;
  for (const auto& [name, amount] : Requests()) usage[name] = usage["requests." + name] = amount;
  for (const auto& [name, amount] : Total(*this, &RoleDemand::limits)) usage["limits." + name] = amount;
  usage["pods"] += static_cast<double>(driver.count + executors.count);
  return usage;
}

bool HasExecutorPods(const Conf& conf) {
  const std::string master = conf.Get("spark.kubernetes.driver.master", conf.Get("spark.master"));
  return !master.starts_with("local") && !master.starts_with("spark://");
}

absl::StatusOr<int64_t> InitialExecutors(const Conf& conf) {
  ASSIGN_OR_RETURN(const bool dynamic, conf.Flag("spark.dynamicAllocation.enabled", false));
  ASSIGN_OR_RETURN(const int64_t fixed, conf.Number("spark.executor.instances", dynamic ? 0 : 2, 0, INT32_MAX));
  if (!dynamic) return fixed;
  ASSIGN_OR_RETURN(const int64_t least, conf.Number("spark.dynamicAllocation.minExecutors", 0, 0, INT32_MAX));
  ASSIGN_OR_RETURN(const int64_t first, conf.Number("spark.dynamicAllocation.initialExecutors", 0, 0, INT32_MAX));
  return std::max({fixed, least, first});
}

}  // namespace spark_operator::spark
