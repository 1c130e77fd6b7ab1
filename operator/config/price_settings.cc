// The prices that turn an application's usage into a cost.

#include "absl/strings/numbers.h"
#include "operator/base/status.h"
#include "operator/config/settings.h"

namespace spark_operator::config {
namespace {

Setting::Parser Price(std::optional<double> steps::Prices::* field) {
  return [=](const std::string& text, Config& config) -> absl::Status {
    if (text.empty()) return absl::OkStatus();
    double price = 0;
    const bool is_in_range = absl::SimpleAtod(text, &price) && price >= 0 && price <= 1'000'000;
    if (!is_in_range) return Invalid("a number from 0 to 1000000 without a currency, as in 0.04");
    config.prices.*field = price;
    return absl::OkStatus();
  };
}

}  // namespace

std::vector<Setting> PriceSettings() {
  return {
      {"prices.coreHour", "", Price(&steps::Prices::core_hour),
       "What one reserved core costs for an hour, in any currency. With either price, "
       "[usage](sparkapplication.md#usage) has a cost",
       true},
      {"prices.gibHour", "", Price(&steps::Prices::gib_hour), "The same for a GiB of memory", true},
  };
}

}  // namespace spark_operator::config
