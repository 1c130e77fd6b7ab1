#include "operator/apis/kubeflow/connect/sizes.h"

#include <cmath>

#include "absl/strings/strip.h"
#include "operator/apis/kubeflow/properties.h"
#include "operator/base/names.h"
#include "operator/base/quantity.h"
#include "operator/base/status.h"
#include "operator/spark/resources.h"

namespace spark_operator::apis::kubeflow {
namespace {

absl::Status SetGpu(const std::optional<GpuSpec>& gpu, const std::string& field, std::string_view role,
                    spark::Conf& conf) {
  constexpr const char* kPlugin = "spark.resources.discoveryPlugin";
  if (!gpu) return absl::OkStatus();
  std::string_view vendor = gpu->name;
  if (!absl::ConsumeSuffix(&vendor, "/gpu") || !IsDnsSubdomain(vendor))
    return Invalid(field, ".name: must have the form VENDOR/gpu, as in nvidia.com/gpu");
  if (gpu->quantity < 1) return Invalid(field, ".quantity: must be at least 1");
  const std::string prefix = absl::StrCat("spark.", role, ".resource.gpu.");
  if (conf.Get(prefix + "discoveryScript").empty() && conf.Get(kPlugin).empty())
    return Invalid(field, ": needs ", prefix, "discoveryScript or ", kPlugin, " in sparkConf, or Spark will not start");
  conf.Set(prefix + "amount", absl::StrCat(gpu->quantity), field + ".quantity");
  conf.Set(prefix + "vendor", std::string(vendor), field + ".name");
  return absl::OkStatus();
}

// A template may give a quantity as a number. In thousandths, since 0.3 and 300m differ as doubles.
std::optional<double> Millicores(const Json& quantity) {
  const std::optional<double> cores = ParseQuantity(quantity.is_number() ? Dump(quantity) : Text(quantity));
  return cores ? std::optional(std::round(*cores * 1000)) : std::nullopt;
}

}  // namespace

absl::Status SetSizeProperties(const ConnectSpec& spec, spark::Conf& conf) {
  const ConnectExecutorSpec& executor = spec.executor;
  CopyField(executor.core_request, "spec.executor.coreRequest", "spark.kubernetes.executor.request.cores", conf);
  CopyField(executor.core_limit, "spec.executor.coreLimit", "spark.kubernetes.executor.limit.cores", conf);
  if (!executor.core_request.empty() || !executor.core_limit.empty())
    RETURN_IF_ERROR(spark::PodCores(conf, "executor").status());
  RETURN_IF_ERROR(SetGpu(spec.server.gpu, "spec.server.gpu", "driver", conf));
  return SetGpu(executor.gpu, "spec.executor.gpu", "executor", conf);
}

absl::Status SizeServer(const ConnectServerSpec& server, Json& container) {
  if (server.gpu) {
    for (const char* side : {"requests", "limits"})
      container["resources"][side][server.gpu->name] = absl::StrCat(server.gpu->quantity);
  }
  std::string last_set;
  const auto set_cores = [&](const std::string& text, const char* field, const char* side) {
    if (text.empty()) return absl::OkStatus();
    last_set = absl::StrCat("spec.server.", field);
    if (ParseQuantity(text).value_or(-1) < 0)
      return Invalid(last_set, ": must be a number of cores, as in 2, 0.5 or 500m");
    container["resources"][side]["cpu"] = text;
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(set_cores(server.core_request, "coreRequest", "requests"));
  RETURN_IF_ERROR(set_cores(server.core_limit, "coreLimit", "limits"));
  const std::optional<double> request = Millicores(At(container, "resources", "requests", "cpu"));
  const std::optional<double> limit = Millicores(At(container, "resources", "limits", "cpu"));
  if (!last_set.empty() && request && limit && *limit < *request)
    return Invalid(last_set, ": leaves the CPU limit of ", *limit, "m below the request of ", *request, "m");
  return absl::OkStatus();
}

}  // namespace spark_operator::apis::kubeflow
