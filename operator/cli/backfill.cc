#include "operator/cli/backfill.h"

#include <algorithm>

#include "operator/base/status.h"

namespace spark_operator::cli {
namespace {

constexpr size_t kMostBackfilledRuns = 1000;

// Both ends are within it.
struct Period {
  absl::Time first;
  absl::Time last;
};

absl::StatusOr<Period> PeriodOf(const apis::Timetable& timetable, const char* flag, const std::string& text) {
  const auto is_in_range = [](int64_t year) { return year >= 1970 && year < 2200; };
  // The comparison refuses a date such as 2026-02-30, which would be read as one in March.
  if (absl::CivilDay date;
      absl::ParseCivilTime(text, &date) && absl::FormatCivilTime(date) == text && is_in_range(date.year()))
    return Period{timetable.start_of(date), timetable.start_of(date + 1) - absl::Seconds(1)};
  if (absl::Time time; absl::ParseTime(absl::RFC3339_full, text, &time, nullptr) &&
                       is_in_range(absl::ToCivilYear(time, absl::UTCTimeZone()).year())) {
    time = absl::FromUnixSeconds(absl::ToUnixSeconds(time));
    return Period{time, time};
  }
  return Invalid(flag, ": must be a date such as 2026-03-01, or a time such as 2026-03-01T02:00:00Z");
}

// A fixed interval counts from the epoch, so that two periods that overlap share their ticks.
absl::Time FirstTickFrom(const apis::Timetable& timetable, absl::Time time) {
  return timetable.next_tick(time - absl::Seconds(1), absl::UnixEpoch());
}

}  // namespace

absl::StatusOr<absl::Time> TimeAt(const apis::Timetable& timetable, const std::string& at) {
  ASSIGN_OR_RETURN(const Period period, PeriodOf(timetable, "--at", at));
  const absl::Time tick = FirstTickFrom(timetable, period.first);
  return tick <= period.last ? tick : period.first;
}

absl::StatusOr<std::vector<absl::Time>> TicksBetween(const apis::Timetable& timetable, const std::string& from,
                                                     const std::string& to, absl::Time now) {
  ASSIGN_OR_RETURN(const Period first, PeriodOf(timetable, "--from", from));
  ASSIGN_OR_RETURN(const Period last, PeriodOf(timetable, "--to", to));
  if (first.first > last.last) return Invalid("--from is later than --to");
  std::vector<absl::Time> ticks;
  for (absl::Time tick = FirstTickFrom(timetable, first.first); tick <= std::min(last.last, now);
       tick = FirstTickFrom(timetable, tick + absl::Seconds(1))) {
    if (ticks.size() == kMostBackfilledRuns)
      return Invalid("--from and --to span more than ", kMostBackfilledRuns, " runs; take a shorter period");
    ticks.push_back(tick);
  }
  if (ticks.empty()) return Invalid("the schedule has no past tick from ", from, " to ", to, "; --at takes any time");
  return ticks;
}

}  // namespace spark_operator::cli
