// The ConfigMap from which the driver reads its properties.

#include "operator/base/names.h"
#include "operator/base/properties.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddSparkProperties(Draft& draft) {
  constexpr int kReadableByAll = 0644;
  const std::string name = AsObjectName(draft.in.app_id, "-spark-drv-conf-map");
  draft.companions.push_back(NewConfigMap(name, kPropertiesFile, WriteProperties(draft.conf.values())));
  Json source = Fields({{"name", name}});
  source["items"].emplace_back(Fields({{"key", kPropertiesFile}, {"path", kPropertiesFile}}))["mode"] = kReadableByAll;
  draft.Mount("spark-conf-volume-driver", kPropertiesFolder, "configMap", std::move(source));
  draft.AddVariable("SPARK_CONF_DIR", kPropertiesFolder);
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
