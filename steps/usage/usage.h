// What an application has reserved over all its attempts, and what that cost.
#pragma once

#include <cstdint>
#include <optional>

#include "absl/time/time.h"
#include "observers/measurement.h"

namespace spark_operator::steps {

// Pods' requests, multiplied by how long the pods held them on a node.
struct Reservation {
  double core_seconds = 0;
  double gib_seconds = 0;

  bool operator==(const Reservation&) const = default;
};

struct Usage {
  Reservation total;
  Reservation executors;       // Their part of the total.
  int64_t most_executors = 0;  // At once.
  std::optional<double> cost;  // If prices are set.
  std::optional<absl::Time> counted_until;
  bool has_gap = false;                            // Executors may have come and gone while no operator ran.
  std::optional<observers::Measurement> measured;  // The current attempt's, once it has ended.

  bool operator==(const Usage&) const = default;
};

}  // namespace spark_operator::steps
