// Spark 4.3's properties for allowPrivilegeEscalation in Spark's own container.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::StatusOr<std::optional<bool>> EscalationOf(const Conf& conf, std::string_view role) {
  constexpr std::string_view kEnding = "securityContext.allowPrivilegeEscalation";
  for (const std::string& key :
       {absl::StrCat("spark.kubernetes.", role, ".", kEnding), absl::StrCat("spark.kubernetes.", kEnding)}) {
    if (!conf.Has(key)) continue;
    ASSIGN_OR_RETURN(const bool is_allowed, conf.Flag(key, false));
    return std::optional(is_allowed);
  }
  return std::optional<bool>();
}

void SetEscalation(bool is_allowed, Json& container) {
  if (!At(container, "securityContext", "allowPrivilegeEscalation").is_null()) return;
  if (!NeedsPrivilegeEscalation(container)) container["securityContext"]["allowPrivilegeEscalation"] = is_allowed;
}

absl::Status SetDriverEscalation(Draft& draft) {
  ASSIGN_OR_RETURN(const std::optional<bool> is_allowed, EscalationOf(draft.conf, "driver"));
  if (is_allowed) SetEscalation(*is_allowed, draft.container);
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
