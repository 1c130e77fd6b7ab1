// A timetable: five cron fields in a time zone, or a descriptor such as @daily or @every 90s.
#pragma once

#include <bitset>
#include <chrono>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace spark_operator::apis::kubeflow {

class Cron {
 public:
  // A CRON_TZ= or TZ= before the text wins over `zone`, and without either the process's zone counts.
  // Errors name spec.schedule or spec.timeZone. One that never fires is an error too.
  static absl::StatusOr<Cron> Parse(std::string_view text, std::string_view zone);

  // The first tick later than `after`. Only @every counts from `anchor`.
  //
  // With fixed hours, a time that daylight saving skips fires at the jump, and one that it repeats fires once.
  // With every hour, ticks follow the clock as it runs.
  absl::Time Next(absl::Time after, absl::Time anchor) const;

  // The date in the timetable's zone, and the moment at which a date begins there.
  absl::CivilDay DateOf(absl::Time time) const;
  absl::Time StartOf(absl::CivilDay date) const;

 private:
  struct Field {
    std::bitset<60> values;
    bool is_any = false;
  };

  absl::Status ReadFields(std::string_view text);
  // The first match at or after `from`, on a calendar that knows no zone.
  std::optional<absl::CivilMinute> Match(absl::CivilMinute from) const;

  absl::Duration interval_;
  const std::chrono::time_zone* zone_ = nullptr;
  Field minutes_, hours_, days_, months_, weekdays_;
  bool follows_clock_ = false;
};

}  // namespace spark_operator::apis::kubeflow
