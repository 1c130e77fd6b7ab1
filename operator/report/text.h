// The text of list and status. No I/O.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "operator/kube/events.h"
#include "operator/report/run.h"

namespace spark_operator::cli {

struct ListStyle {
  bool with_namespace = false;
  bool wide = false;
};
std::string ListReport(std::span<const Job> jobs, const ListStyle& style, absl::Time now);

// Those of the latest attempt that has any.
struct JobPods {
  Json driver;  // Null if there is none.
  std::vector<Json> executors;
};
// From the pods that have the application's label.
JobPods SortPods(const Job& job, std::vector<Json> pods);

std::string StatusReport(const Job& job, const JobPods& pods, std::span<const kube::Event> events, absl::Time now);

}  // namespace spark_operator::cli
