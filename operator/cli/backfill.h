// The times that `trigger --at` and `trigger --from --to` stand for. No I/O.
#pragma once

#include <string>
#include <vector>

#include "operator/apis/api_group.h"

namespace spark_operator::cli {

// A time in RFC 3339 stands for itself. A date stands for its first tick, or for its beginning if it has none.
absl::StatusOr<absl::Time> TimeAt(const apis::Timetable& timetable, const std::string& at);

// The ticks from `from` through `to`, but none after `now`. A date stands for all of that day. Fails if there is none.
absl::StatusOr<std::vector<absl::Time>> TicksBetween(const apis::Timetable& timetable, const std::string& from,
                                                     const std::string& to, absl::Time now);

}  // namespace spark_operator::cli
