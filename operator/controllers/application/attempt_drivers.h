// Which of an application's pods is its current attempt's driver.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "operator/controllers/application/pod_view.h"

namespace spark_operator::controllers {

// What tells an attempt's driver from a copy of it, beside the uid in status.
struct DriverClues {
  std::string uid;                    // Of the pod that this process has taken for it so far.
  std::function<std::string()> name;  // What the spec calls it. It is asked only if there is a choice.
  bool may_be_restored = false;       // Then it has a new uid.
};

struct AttemptDrivers {
  PodPtr current;
  PodPtr stray;  // An earlier attempt's, or a copy, that still needs stopping or releasing.
};
AttemptDrivers SortDrivers(const std::vector<PodPtr>& drivers, std::string_view application_uid,
                           const steps::Status& status, const DriverClues& clues = {});

}  // namespace spark_operator::controllers
