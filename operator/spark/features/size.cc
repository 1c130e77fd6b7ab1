// The driver's memory, cores and devices.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddSize(Draft& draft) {
  // The executors learn of the language through this property.
  draft.conf.SetIfAbsent(kSharedOverheadFactor, UsualOverheadFactor(draft.in.language));
  return SizeContainer(draft.conf, "driver", draft.in.language, draft.release, draft.container);
}

}  // namespace spark_operator::spark
