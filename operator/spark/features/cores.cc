// The driver's CPU request and limit.

#include "operator/base/quantity.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

// Checked here because the API server's complaint about a quantity names no field.
absl::StatusOr<std::string> Cores(const Conf& conf, std::string_view key, std::string_view otherwise) {
  std::string text = conf.Get(key, otherwise);
  if (ParseQuantity(text).value_or(-1) < 0) return conf.Error(key, "must be a number of cores, as in 2, 0.5 or 500m");
  return text;
}

}  // namespace

absl::Status AddCores(Draft& draft) {
  constexpr const char* kLimit = "spark.kubernetes.driver.limit.cores";
  const Conf& conf = draft.conf;
  Json& resources = draft.container["resources"];
  ASSIGN_OR_RETURN(const int64_t cores, conf.Number("spark.driver.cores", 1, 1, INT32_MAX));
  ASSIGN_OR_RETURN(const std::string request,
                   Cores(conf, "spark.kubernetes.driver.request.cores", absl::StrCat(cores)));
  resources["requests"]["cpu"] = request;
  if (!conf.Has(kLimit)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string limit, Cores(conf, kLimit, ""));
  if (ParseQuantity(limit) < ParseQuantity(request)) return conf.Error(kLimit, "is below the request of " + request);
  resources["limits"]["cpu"] = limit;
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
