// The ConfigMap from which the driver reads its properties.

#include <algorithm>

#include "operator/base/names.h"
#include "operator/base/properties.h"
#include "operator/spark/features/features.h"
#include "operator/spark/submitter.h"

namespace spark_operator::spark {
namespace {

// The part of a projected volume that has the files of the submitter's SPARK_CONF_DIR, or null.
absl::StatusOr<Json> SubmittedConfFiles(const Conf& conf) {
  Json source;
  for (const std::string& file : conf.List(kConfFilesProperty)) {
    if (!conf.Has(kSubmittedFilesProperty))
      return conf.Error(kConfFilesProperty, absl::StrCat("needs ", kSubmittedFilesProperty));
    if (file.contains('/') || file.starts_with('.') || file == kPropertiesFile)
      return conf.Error(kConfFilesProperty, "must list plain names of files, other than spark.properties");
    source["name"] = conf.Get(kSubmittedFilesProperty);
    source["items"].push_back(Fields({{"key", kConfFilePrefix + file}, {"path", file}}));
  }
  return source;
}

}  // namespace

std::string PropertiesMapName(const Draft& draft) { return AsObjectName(draft.in.stem(), "-spark-drv-conf-map"); }

absl::Status AddSparkProperties(Draft& draft) {
  constexpr int kReadableByAll = 0644;
  const std::string name = PropertiesMapName(draft);
  const std::string text = WriteProperties(draft.conf.values());
  if (text.size() > kMaxConfigMapBytes) {
    const auto longest =
        std::ranges::max_element(draft.conf.values(), {}, [](const auto& entry) { return entry.second.size(); });
    return draft.conf.Error(longest->first, "is the longest of properties that exceed a ConfigMap's 1 MiB");
  }
  draft.companions.push_back(NewConfigMap(name, kPropertiesFile, text));
  if (draft.has_listener) AddListenerJar(draft.companions.back());
  Json source = Fields({{"name", name}});
  source["items"].emplace_back(Fields({{"key", kPropertiesFile}, {"path", kPropertiesFile}}))["mode"] = kReadableByAll;
  ASSIGN_OR_RETURN(const Json others, SubmittedConfFiles(draft.conf));
  if (!others.is_null()) source = {{"sources", {{{"configMap", source}}, {{"configMap", others}}}}};
  draft.Mount("spark-conf-volume-driver", kPropertiesFolder, others.is_null() ? "configMap" : "projected",
              std::move(source));
  draft.AddVariable("SPARK_CONF_DIR", kPropertiesFolder);
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
