// The operator's settings, as far as the controllers need them.
#pragma once

#include <string>
#include <vector>

#include "operator/apis/finalizer.h"
#include "operator/base/label_selector.h"
#include "operator/spark/driver.h"
#include "steps/application/snapshot.h"

namespace spark_operator::controllers {

class Admission;

// For clusters, schedules and Connect servers, which are few and must leave most connections to the applications.
inline constexpr int kMinorParallelism = 8;
// For what no watch of ours reports, such as a quota or a name becoming free.
inline constexpr absl::Duration kRetryAfterRefusal = absl::Seconds(2);

struct ControllerOptions {
  std::string operator_name;
  LabelSelector selector;  // Of applications and clusters, and never of their pods.
  int parallelism = 50;
  steps::Settings settings;
  spark::TemplateReader read_template;
  Admission* admission = nullptr;
  std::vector<apis::Finalizer> finalizers;  // To remove from a namespace that is no longer watched.
};

}  // namespace spark_operator::controllers
