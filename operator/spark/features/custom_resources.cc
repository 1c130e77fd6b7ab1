// Devices such as GPUs.

#include "operator/spark/features/features.h"

namespace spark_operator::spark {

absl::Status AddCustomResources(Draft& draft) {
  constexpr std::string_view kCustom = "spark.driver.resource.";
  const Conf& conf = draft.conf;
  for (const auto& [key, value] : conf.Under(kCustom)) {
    const std::string name = key.substr(0, key.find('.'));
    const std::string amount_key = absl::StrCat(kCustom, name, ".amount");
    const std::string vendor_key = absl::StrCat(kCustom, name, ".vendor");
    if (!conf.Has(amount_key)) return conf.Error(amount_key, "is required");
    ASSIGN_OR_RETURN(const int64_t amount, conf.Number(amount_key, 0, 0, INT32_MAX));
    if (amount == 0) continue;
    if (!conf.Has(vendor_key)) return conf.Error(vendor_key, "is required, as in nvidia.com");
    draft.container["resources"]["limits"][absl::StrCat(conf.Get(vendor_key), "/", name)] = absl::StrCat(amount);
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
