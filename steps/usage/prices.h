// What reserved cores and memory cost, in any one currency.
#pragma once

#include <optional>

namespace spark_operator::steps {

struct Prices {
  std::optional<double> core_hour;
  std::optional<double> gib_hour;

  bool any() const { return core_hour || gib_hour; }
  bool operator==(const Prices&) const = default;
};

}  // namespace spark_operator::steps
