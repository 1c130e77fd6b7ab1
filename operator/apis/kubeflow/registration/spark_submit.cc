#include "operator/apis/kubeflow/registration/spark_submit.h"

#include <algorithm>
#include <ranges>

#include <nlohmann/json.hpp>

#include "absl/strings/match.h"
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
    {"spark.kubernetes.driver.master", "driver", "kubernetesMaster", true},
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

// spark-submit runs Spark in the container that a property names, or else in the first. This API prefers certain names,
// so Spark's container goes first and any other gives such a name up.
void PutSparksContainerFirst(const std::string& role, const std::string& name, Json& pod) {
  if (Items(At(pod, "spec", "containers")).empty()) return;
  auto& containers = pod["spec"]["containers"].get_ref<Json::array_t&>();
  const auto own = std::ranges::find(containers, name, [](const Json& each) { return Text(At(each, "name")); });
  if (!name.empty() && own != containers.end()) std::rotate(containers.begin(), own, own + 1);
  const std::string usual = "spark-kubernetes-" + role;
  if (Text(At(containers.front(), "name")) == usual) return;
  for (Json& other : containers | std::views::drop(1)) {
    const std::string other_name = Text(At(other, "name"));
    if (other_name == usual || (role == "executor" && other_name == role)) other["name"] = other_name + "-sidecar";
  }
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
  for (auto& [role, pod] : request.pod_templates) {
    const std::string key = "spark.kubernetes." + role + ".podTemplateContainerName";
    PutSparksContainerFirst(role, request.TakeProperty(key), pod);
    spec[role]["template"] = pod;
  }
  // This API refuses a master in sparkConf.
  if (Lookup(request.conf, "spark.master").starts_with("local"))
    request.conf.emplace("spark.kubernetes.driver.master", request.TakeProperty("spark.master"));
  spec["driver"].update(spark::Fields({{"kubernetesMaster", request.TakeProperty("spark.kubernetes.driver.master")}}));
  // It sets the name by itself, and starts one executor where Spark starts two.
  request.conf.erase("spark.app.name");
  if (!absl::EqualsIgnoreCase(Lookup(request.conf, "spark.dynamicAllocation.enabled"), "true"))
    request.conf.emplace("spark.executor.instances", "2");
  if (request.retries > 0) spec["restartPolicy"] = {{"type", "OnFailure"}, {"onFailureRetries", *request.retries}};
  if (!request.conf.empty()) spec["sparkConf"] = request.conf;
  return spec;
}

}  // namespace spark_operator::apis::kubeflow
