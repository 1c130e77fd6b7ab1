#include "operator/apis/kubeflow/registration/spark_submit.h"

#include <nlohmann/json.hpp>

#include "operator/spark/objects.h"

namespace spark_operator::apis::kubeflow {

absl::StatusOr<Json> SpecFromFlags(SubmitRequest request) {
  const char* const language = request.is_python() ? "Python" : request.is_r() ? "R" : "Scala";
  Json spec = spark::Fields({{"type", language},
                             {"sparkVersion", request.spark_version},
                             {"mainApplicationFile", request.main_file},
                             {"mainClass", request.main_class},
                             {"proxyUser", request.proxy_user},
                             {"image", request.TakeProperty(kImageProperty)}});
  if (!request.arguments.empty()) spec["arguments"] = request.arguments;
  for (const std::string role : {"driver", "executor"}) {
    spec[role] = Json::object();
    spec[role].update(spark::Fields(
        {{"image", request.TakeProperty("spark.kubernetes." + role + ".container.image")},
         {"serviceAccount", request.TakeProperty("spark.kubernetes.authenticate." + role + ".serviceAccountName")}}));
  }
  for (const auto& [role, pod] : request.pod_templates) spec[role]["template"] = pod;
  if (!request.conf.empty()) spec["sparkConf"] = request.conf;
  return spec;
}

}  // namespace spark_operator::apis::kubeflow
