// CPU, memory and custom resources such as GPUs.

#include <algorithm>

#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

absl::StatusOr<int64_t> MemoryWithOverhead(Draft& draft) {
  constexpr const char* kSharedFactor = "spark.kubernetes.memoryOverheadFactor";
  Conf& conf = draft.conf;
  // Python and R need more beside the heap. The executors learn of that through this property.
  conf.SetIfAbsent(kSharedFactor, draft.in.language == Language::kJvm ? "0.1" : "0.4");
  ASSIGN_OR_RETURN(const int64_t heap, conf.Mebibytes("spark.driver.memory", 1024));
  ASSIGN_OR_RETURN(const double shared_factor, conf.Factor(kSharedFactor, 0));
  ASSIGN_OR_RETURN(const double factor, conf.Factor("spark.driver.memoryOverheadFactor", shared_factor));
  ASSIGN_OR_RETURN(const int64_t least, conf.Mebibytes("spark.driver.minMemoryOverhead", 384));
  const auto share = static_cast<int64_t>(std::min<double>(factor * static_cast<double>(heap), INT32_MAX));
  ASSIGN_OR_RETURN(const int64_t overhead, conf.Mebibytes("spark.driver.memoryOverhead", std::max(share, least)));
  return heap + overhead;
}

// Checked here because the API server's complaint about a quantity names no field.
absl::StatusOr<std::string> Cores(const Conf& conf, std::string_view key, std::string_view otherwise) {
  std::string text = conf.Get(key, otherwise);
  const std::string_view number = std::string_view(text).substr(0, text.size() - text.ends_with('m'));
  if (number.find_first_not_of("0123456789.") != std::string_view::npos || std::ranges::count(number, '.') > 1 ||
      number.find_first_not_of('.') == std::string_view::npos) {
    return conf.Error(key, "must be a number of cores, as in 2, 0.5 or 500m");
  }
  return text;
}

}  // namespace

absl::Status AddResources(Draft& draft) {
  constexpr const char* kCoreLimit = "spark.kubernetes.driver.limit.cores";
  constexpr std::string_view kCustom = "spark.driver.resource.";
  const Conf& conf = draft.conf;
  Json& resources = draft.container["resources"];
  ASSIGN_OR_RETURN(const int64_t memory, MemoryWithOverhead(draft));
  resources["requests"]["memory"] = resources["limits"]["memory"] = absl::StrCat(memory, "Mi");
  ASSIGN_OR_RETURN(const int64_t cores, conf.Number("spark.driver.cores", 1, 1, INT32_MAX));
  ASSIGN_OR_RETURN(resources["requests"]["cpu"],
                   Cores(conf, "spark.kubernetes.driver.request.cores", absl::StrCat(cores)));
  if (conf.Has(kCoreLimit)) {
    ASSIGN_OR_RETURN(resources["limits"]["cpu"], Cores(conf, kCoreLimit, ""));
  }

  for (const auto& [key, value] : conf.Under(kCustom)) {
    const std::string name = key.substr(0, key.find('.'));
    const std::string amount_key = absl::StrCat(kCustom, name, ".amount");
    const std::string vendor_key = absl::StrCat(kCustom, name, ".vendor");
    if (!conf.Has(amount_key)) return conf.Error(amount_key, "is required");
    ASSIGN_OR_RETURN(const int64_t amount, conf.Number(amount_key, 0, 0, INT32_MAX));
    if (amount == 0) continue;
    if (!conf.Has(vendor_key)) return conf.Error(vendor_key, "is required, as in nvidia.com");
    resources["limits"][absl::StrCat(conf.Get(vendor_key), "/", name)] = absl::StrCat(amount);
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
