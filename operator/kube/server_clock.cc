#include "operator/kube/server_clock.h"

#include <algorithm>

namespace spark_operator::kube {

// The header has whole seconds, and was written at some moment between the request and the reply. A clock that agrees
// with that is left alone, so a well-set machine keeps its precision.
void ServerClock::Observe(std::string_view date, absl::Time sent) {
  if (date == last_date_) return;
  last_date_ = date;
  absl::Time second;
  if (!absl::ParseTime("%a, %d %b %Y %H:%M:%S GMT", date, &second, nullptr)) return;
  offset_ = std::clamp(offset_, second - SteadyNow(), second + absl::Seconds(1) - sent);
}

}  // namespace spark_operator::kube
