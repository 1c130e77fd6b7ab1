// The driver's heap and its overhead.

#include <algorithm>

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddMemory(Draft& draft) {
  constexpr const char* kSharedFactor = "spark.kubernetes.memoryOverheadFactor";
  Conf& conf = draft.conf;
  // Python and R need more beside the heap. The executors learn of that through this property.
  conf.SetIfAbsent(kSharedFactor, draft.in.language == Language::kJvm ? "0.1" : "0.4");
  ASSIGN_OR_RETURN(const int64_t heap, conf.Mebibytes("spark.driver.memory", 1024));
  ASSIGN_OR_RETURN(const double shared_factor, conf.Factor(kSharedFactor, 0));
  ASSIGN_OR_RETURN(const double factor, conf.Factor("spark.driver.memoryOverheadFactor", shared_factor));
  int64_t least = 384;
  if (draft.release >= Release::k40) {
    ASSIGN_OR_RETURN(least, conf.Mebibytes("spark.driver.minMemoryOverhead", least));
  }
  const auto share = static_cast<int64_t>(std::min<double>(factor * static_cast<double>(heap), INT32_MAX));
  const char* key =
      conf.Has("spark.driver.memoryOverhead") ? "spark.driver.memoryOverhead" : "spark.yarn.driver.memoryOverhead";
  ASSIGN_OR_RETURN(const int64_t overhead, conf.Mebibytes(key, std::max(share, least)));
  Json& resources = draft.container["resources"];
  resources["requests"]["memory"] = resources["limits"]["memory"] = absl::StrCat(heap + overhead, "Mi");
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
