#include "operator/apis/restore.h"

#include <nlohmann/json.hpp>

namespace spark_operator::apis {

bool WasRestored(const Json& metadata) {
  const Json& restore = At(metadata, "labels", kRestoreLabel);
  if (restore.is_null()) return false;
  const std::string& applied = Text(At(metadata, "annotations", "kubectl.kubernetes.io/last-applied-configuration"));
  const Json manifest = ParseJson(applied).value_or(Json());
  return At(manifest, "metadata", "labels", kRestoreLabel) != restore;
}

bool IsRestoredWithoutOwner(const Json& metadata) {
  return At(metadata, "ownerReferences").empty() && WasRestored(metadata);
}

StringMap WithoutRestoreLabels(StringMap labels) {
  labels.erase(kRestoreLabel);
  labels.erase("velero.io/backup-name");
  return labels;
}

}  // namespace spark_operator::apis
