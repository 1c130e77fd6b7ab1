// The driver pod's name, labels and annotations.

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "operator/base/names.h"
#include "operator/spark/features/features.h"
#include "operator/spark/submitter.h"

namespace spark_operator::spark {
namespace {

// Spark's own rule, which the executors' label follows too.
std::string AppNameLabel(std::string name) {
  for (char& c : name) c = absl::ascii_isalnum(c) ? absl::ascii_tolower(c) : '-';
  std::string label = absl::StrJoin(absl::StrSplit(name, '-', absl::SkipEmpty()), "-").substr(0, 63);
  if (label.ends_with('-')) label.pop_back();
  return label;
}

}  // namespace

absl::Status AddIdentity(Draft& draft) {
  constexpr const char* kPodName = "spark.kubernetes.driver.pod.name";
  constexpr const char* kLabel = "spark.kubernetes.driver.label.";
  Conf& conf = draft.conf;
  const std::string& id = draft.in.app_id;
  if (id.empty() || !IsLabelValue(id)) {
    return conf.Error("spark.app.id", "must be a label value: 1 to 63 letters, digits, '-', '_' or '.'");
  }
  conf.SetIfAbsent(kPodName, AsObjectName(draft.in.stem(), "-driver"));
  if (!IsDnsSubdomain(conf.Get(kPodName))) return conf.Error(kPodName, "is not a valid pod name");
  conf.Impose("spark.app.id", id, draft.warnings);
  conf.Impose("spark.kubernetes.namespace", draft.in.ns, draft.warnings);
  conf.Set("spark.kubernetes.submitInDriver", "true");
  if (const std::string name = conf.Get(kAppNameProperty); !name.empty()) conf.Set("spark.app.name", name);

  const auto fill_in = [&](const std::string& value) {
    return absl::StrReplaceAll(value, {{"{{APP_ID}}", id}, {"{{EXECUTOR_ID}}", ""}});
  };
  draft.selector = {{"spark-app-selector", id},
                    {"spark-app-name", AppNameLabel(conf.Get("spark.app.name", "spark"))},
                    {"spark-role", "driver"},
                    {"spark-version", AsLabelValue(draft.in.spark_version)}};
  for (const auto& [key, value] : conf.Under(kLabel)) {
    if (!IsLabelKey(key)) return conf.Error(kLabel + key, "does not end in a valid label key");
    if (!IsLabelValue(fill_in(value))) return conf.Error(kLabel + key, "is not a valid label value");
    if (!draft.selector.emplace(key, fill_in(value)).second) return conf.Error(kLabel + key, "is reserved by Spark");
  }
  draft.metadata["name"] = conf.Get(kPodName);
  draft.metadata["namespace"] = draft.in.ns;
  for (const auto& [key, value] : draft.selector) draft.metadata["labels"][key] = value;
  ASSIGN_OR_RETURN(const StringMap annotations, conf.Annotations("spark.kubernetes.driver.annotation."));
  for (const auto& [key, value] : annotations) draft.metadata["annotations"][key] = fill_in(value);
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
