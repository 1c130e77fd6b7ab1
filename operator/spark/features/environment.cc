// The variables of Spark's container.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddEnvironment(Draft& draft) {
  Json& variables = draft.container["env"];
  for (const auto& [name, value] : draft.in.variables) {
    if (!variables.is_array()) variables = Json::array();
    variables.insert(variables.begin(), Fields({{"name", name}, {"value", value}}));
  }
  // Spark takes its Hadoop user from this. Hadoop's short name of a principal ends before its host or its realm.
  const std::string& proxy = draft.in.proxy_user;
  draft.AddVariable("SPARK_USER", proxy.empty() ? "spark" : proxy.substr(0, proxy.find_first_of("/@")));
  draft.AddVariable("SPARK_APPLICATION_ID", draft.in.app_id);
  for (const auto& [name, value] : draft.conf.Under("spark.kubernetes.driverEnv.")) draft.AddVariable(name, value);
  draft.container["env"].emplace_back(Fields({{"name", "SPARK_DRIVER_BIND_ADDRESS"}}))["valueFrom"]["fieldRef"] =
      Fields({{"apiVersion", "v1"}, {"fieldPath", "status.podIP"}});
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
