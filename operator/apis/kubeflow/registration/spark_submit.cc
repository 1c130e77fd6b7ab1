#include "operator/apis/kubeflow/registration/spark_submit.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "operator/spark/objects.h"

namespace spark_operator::apis::kubeflow {
namespace {

// A field that wins over a property in sparkConf. ROLE stands for both driver and executor.
struct OverridingField {
  const char* property;
  const char* parent;
  const char* field;
  bool is_the_only_way = false;  // sparkConf may not have the property.
};

constexpr OverridingField kOverridingFields[] = {
    {"spark.ROLE.cores", "ROLE", "cores"},
    {"spark.ROLE.memory", "ROLE", "memory"},
    {"spark.ROLE.memoryOverhead", "ROLE", "memoryOverhead"},
    {"spark.ROLE.extraJavaOptions", "ROLE", "javaOptions"},
    {"spark.kubernetes.ROLE.request.cores", "ROLE", "coreRequest"},
    {"spark.kubernetes.ROLE.limit.cores", "ROLE", "coreLimit"},
    {"spark.kubernetes.container.image", "ROLE", "image", true},
    {"spark.kubernetes.ROLE.container.image", "ROLE", "image", true},
    {"spark.kubernetes.authenticate.ROLE.serviceAccountName", "ROLE", "serviceAccount", true},
    {"spark.kubernetes.driver.pod.name", "driver", "podName"},
    {"spark.kubernetes.executor.deleteOnTermination", "executor", "deleteOnTermination"},
    {"spark.executor.instances", "executor", "instances"},
    {"spark.dynamicAllocation.initialExecutors", "dynamicAllocation", "initialExecutors"},
    {"spark.dynamicAllocation.minExecutors", "dynamicAllocation", "minExecutors"},
    {"spark.dynamicAllocation.maxExecutors", "dynamicAllocation", "maxExecutors"},
    {"spark.jars", "deps", "jars"},
    {"spark.files", "deps", "files"},
    {"spark.archives", "deps", "archives"},
    {"spark.submit.pyFiles", "deps", "pyFiles"},
    {"spark.jars.packages", "deps", "packages"},
};

void EraseField(Json& spec, const std::string& parent, const std::string& field) {
  if (At(spec, parent).is_object()) spec[parent].erase(field);
}

}  // namespace

void SetProperty(Json& spec, const std::string& key, const std::string& value) {
  bool is_set = false;
  for (const char* role : {"driver", "executor"}) {
    for (const OverridingField& each : kOverridingFields) {
      if (absl::StrReplaceAll(each.property, {{"ROLE", role}}) != key) continue;
      const std::string parent = absl::StrReplaceAll(each.parent, {{"ROLE", role}});
      EraseField(spec, parent, each.field);
      if (each.is_the_only_way) spec[parent][each.field] = value;
      is_set = each.is_the_only_way;
    }
  }
  if (std::string_view hadoop_key = key; absl::ConsumePrefix(&hadoop_key, "spark.hadoop."))
    EraseField(spec, "hadoopConf", std::string(hadoop_key));
  if (key == "spark.dynamicAllocation.enabled" && value != "true") spec.erase("dynamicAllocation");
  if (!is_set) spec["sparkConf"][key] = value;
}

void DropIdentity(Json& spec) {
  for (const char* key : kIdentityProperties) EraseField(spec, "sparkConf", key);
  EraseField(spec, "driver", "podName");
  // With these labels the copy would count as a try of Airflow's task, and Airflow would take its driver for one.
  for (const char* role : {"driver", "executor"}) {
    if (!At(spec, role, "labels").contains("try_number")) continue;
    for (const char* label : {"dag_id", "task_id", "run_id", "try_number"}) spec[role]["labels"].erase(label);
  }
}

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
  if (request.retries > 0) spec["restartPolicy"] = {{"type", "OnFailure"}, {"onFailureRetries", *request.retries}};
  if (!request.conf.empty()) spec["sparkConf"] = request.conf;
  return spec;
}

}  // namespace spark_operator::apis::kubeflow
