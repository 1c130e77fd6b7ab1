#include "operator/spark/demand.h"

#include <algorithm>

namespace spark_operator::spark {
namespace {

bool HasExecutorPods(const Conf& conf) {
  const std::string master = conf.Get("spark.kubernetes.driver.master", conf.Get("spark.master"));
  return !master.starts_with("local") && !master.starts_with("spark://");
}

Amounts ExecutorRequests(const Draft& draft) {
  Json pod = draft.executor_spec.is_object() ? draft.executor_spec : Json::object();
  std::vector<Json> containers = Items(At(pod, "containers"));
  const std::string name = draft.conf.Get("spark.kubernetes.executor.podTemplateContainerName");
  const auto named = std::ranges::find_if(containers, [&](const Json& each) { return Text(At(each, "name")) == name; });
  // Spark sets the CPU and memory of its own container, whatever the template says.
  if (!containers.empty()) containers.erase(name.empty() || named == containers.end() ? containers.begin() : named);
  SizeContainer(draft.conf, "executor", draft.in.language, draft.release, containers.emplace_back()).IgnoreError();
  pod["containers"] = std::move(containers);
  return PodAmounts(pod, "requests");
}

}  // namespace

Amounts InitialRequests(const Draft& draft) {
  Amounts total = PodAmounts(draft.spec, "requests");
  const int64_t executors = HasExecutorPods(draft.conf) ? InitialExecutors(draft.conf).value_or(0) : 0;
  for (const auto& [name, amount] : ExecutorRequests(draft)) total[name] += amount * static_cast<double>(executors);
  return total;
}

}  // namespace spark_operator::spark
