// The image of Spark's container, and how it is pulled.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddImage(Draft& draft) {
  constexpr const char* kImage = "spark.kubernetes.container.image";
  constexpr const char* kPullPolicy = "spark.kubernetes.container.image.pullPolicy";
  const Conf& conf = draft.conf;
  const std::string image = conf.Get("spark.kubernetes.driver.container.image", conf.Get(kImage));
  if (image.empty()) return conf.Error(kImage, "is required");
  const std::string policy = conf.Get(kPullPolicy, "IfNotPresent");
  if (policy != "Always" && policy != "Never" && policy != "IfNotPresent") {
    return conf.Error(kPullPolicy, "must be Always, Never or IfNotPresent");
  }
  draft.container["image"] = image;
  draft.container["imagePullPolicy"] = policy;
  for (const std::string& secret : conf.List("spark.kubernetes.container.image.pullSecrets")) {
    draft.spec["imagePullSecrets"].push_back(Fields({{"name", secret}}));
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
