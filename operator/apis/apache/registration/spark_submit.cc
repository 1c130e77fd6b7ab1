#include "operator/apis/apache/registration/spark_submit.h"

#include <nlohmann/json.hpp>

#include "operator/base/status.h"
#include "operator/spark/objects.h"

namespace spark_operator::apis {

absl::StatusOr<Json> ApacheSpecFromFlags(SubmitRequest request) {
  Json spec = spark::Fields({{"mainClass", request.main_class}, {"proxyUser", request.proxy_user}});
  if (!request.arguments.empty()) spec["driverArgs"] = request.arguments;
  spec["runtimeVersions"]["sparkVersion"] = request.spark_version;
  if (request.is_python()) {
    const std::string libraries = request.TakeProperty("spark.submit.pyFiles");
    spec["mainClass"] = "org.apache.spark.deploy.PythonRunner";
    spec["pyFiles"] = absl::StrCat(request.main_file, libraries.empty() ? "" : ",", libraries);
  } else if (request.is_r()) {
    spec["mainClass"] = "org.apache.spark.deploy.RRunner";
    spec["sparkRFiles"] = request.main_file;
  } else if (request.main_class.empty() && request.main_file == "spark-internal") {
    return Invalid("--class is required without a jar");
  } else if (request.main_file != "spark-internal") {
    spec["jars"] = request.main_file;
    if (request.conf.contains("spark.jars")) absl::StrAppend(&request.conf["spark.jars"], ",", request.main_file);
  }
  for (const auto& [role, pod] : request.pod_templates) spec[role + "Spec"]["podTemplateSpec"] = pod;
  // Spark's default, which this API would otherwise turn off.
  request.conf.emplace("spark.kubernetes.executor.deleteOnTermination", "true");
  spec["sparkConf"] = request.conf;
  // spark-submit keeps the driver pod after the run, so its log can still be read.
  spec["applicationTolerations"]["resourceRetainPolicy"] = "Always";
  if (request.retries > 0) {
    spec["applicationTolerations"]["restartConfig"] = {
        {"restartPolicy", "OnFailure"}, {"maxRestartAttempts", *request.retries}, {"restartBackoffMillis", 5000}};
  }
  return spec;
}

void SetApacheProperty(Json& spec, const std::string& key, const std::string& value) { spec["sparkConf"][key] = value; }

void DropApacheIdentity(Json& spec) {
  if (!At(spec, "sparkConf").is_object()) return;
  for (const char* key : kIdentityProperties) spec["sparkConf"].erase(key);
}

}  // namespace spark_operator::apis
