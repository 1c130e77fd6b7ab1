// The driver's heap and its overhead.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddMemory(Draft& draft) {
  // The executors learn of the language through this property.
  draft.conf.SetIfAbsent(kSharedOverheadFactor, UsualOverheadFactor(draft.in.language));
  ASSIGN_OR_RETURN(const int64_t total, PodMebibytes(draft.conf, "driver", draft.in.language, draft.release));
  Json& resources = draft.container["resources"];
  resources["requests"]["memory"] = resources["limits"]["memory"] = absl::StrCat(total, "Mi");
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
