// What people are told of a change of status.
#pragma once

#include <vector>

#include "steps/status.h"

namespace spark_operator::steps {

struct Notice {
  bool is_warning = false;
  Cause cause;
  // It is told only if status has not changed again by then.
  absl::Duration patience;
  bool may_flap = false;  // It can recur without end, so it is rationed.
};

// Each launch, each ending and whatever is in the way. So a run that meets no trouble has two.
std::vector<Notice> ApplicationNotices(const Status& before, const Status& after);

// Each gain or loss of health, and whatever is in the way.
std::vector<Notice> ClusterNotices(const Status& before, const Status& after);

}  // namespace spark_operator::steps
