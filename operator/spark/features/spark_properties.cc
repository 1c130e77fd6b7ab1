// The ConfigMap from which the driver reads its properties.

#include <algorithm>

#include "operator/base/names.h"
#include "operator/base/properties.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddSparkProperties(Draft& draft) {
  constexpr int kReadableByAll = 0644;
  const std::string name = AsObjectName(draft.in.stem(), "-spark-drv-conf-map");
  const std::string text = WriteProperties(draft.conf.values());
  if (text.size() > 1 << 20) {
    const auto longest =
        std::ranges::max_element(draft.conf.values(), {}, [](const auto& entry) { return entry.second.size(); });
    return draft.conf.Error(longest->first, "is the longest of properties that exceed a ConfigMap's 1 MiB");
  }
  draft.companions.push_back(NewConfigMap(name, kPropertiesFile, text));
  Json source = Fields({{"name", name}});
  source["items"].emplace_back(Fields({{"key", kPropertiesFile}, {"path", kPropertiesFile}}))["mode"] = kReadableByAll;
  draft.Mount("spark-conf-volume-driver", kPropertiesFolder, "configMap", std::move(source));
  draft.AddVariable("SPARK_CONF_DIR", kPropertiesFolder);
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
