#include "operator/apis/kubeflow/schedule/cron.h"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "operator/base/environment.h"
#include "operator/base/status.h"

namespace spark_operator::apis::kubeflow {
namespace {

namespace chrono = std::chrono;

constexpr std::pair<std::string_view, std::string_view> kDescriptors[] = {
    {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"}, {"@monthly", "0 0 1 * *"}, {"@weekly", "0 0 * * 0"},
    {"@daily", "0 0 * * *"},  {"@midnight", "0 0 * * *"}, {"@hourly", "0 * * * *"},
};

struct Unit {
  std::string_view name;
  int lowest;
  int highest;
  std::string_view words;  // Of three letters each, from the lowest value on.
};

constexpr Unit kUnits[] = {{"minute", 0, 59},
                           {"hour", 0, 23},
                           {"day of the month", 1, 31},
                           {"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
                           {"day of the week", 0, 7, "sun mon tue wed thu fri sat"}};

constexpr absl::CivilSecond kEpoch;
// 29 February can be eight years away.
constexpr int kYearsToLookAhead = 9;

std::optional<int> ReadValue(std::string_view text, const Unit& unit) {
  const size_t word = text.size() == 3 ? unit.words.find(absl::AsciiStrToLower(text)) : std::string_view::npos;
  if (word != std::string_view::npos) return unit.lowest + static_cast<int>(word / 4);
  int value = 0;
  return absl::SimpleAtoi(text, &value) && value >= unit.lowest && value <= unit.highest ? std::optional(value)
                                                                                         : std::nullopt;
}

// *, N or N-M, each with an optional /STEP.
bool ReadRange(std::string_view text, const Unit& unit, std::bitset<60>& values) {
  const std::vector<std::string_view> parts = absl::StrSplit(text, '/');
  const std::vector<std::string_view> ends = absl::StrSplit(parts[0], '-');
  int step = 1;
  if (parts.size() > 2 || ends.size() > 2 || (parts.size() == 2 && (!absl::SimpleAtoi(parts[1], &step) || step < 1)))
    return false;
  const bool is_all = parts[0] == "*" || parts[0] == "?";
  // Sunday is 7 only where that is spelt out.
  const int top = unit.highest == 7 ? 6 : unit.highest;
  const std::optional<int> first = is_all ? unit.lowest : ReadValue(ends[0], unit);
  const std::optional<int> last = ends.size() == 2              ? ReadValue(ends[1], unit)
                                  : is_all || parts.size() == 2 ? top
                                                                : first;
  if (!first || !last || *first > *last) return false;
  for (int64_t value = *first; value <= *last; value += step) values.set(value);
  return true;
}

// The C++ library has the database built in, and looks names up in it, so no name can lead to a file.
const chrono::time_zone* FindZone(std::string_view name) {
  try {
    if (!name.empty() && name != "Local") return chrono::locate_zone(name);
    const std::string own = Lookup(ProcessEnvironment(), "TZ");
    return own.empty() ? chrono::current_zone() : chrono::locate_zone(absl::StripPrefix(own, ":"));
  } catch (const std::runtime_error&) {
    return name.empty() || name == "Local" ? chrono::locate_zone("UTC") : nullptr;
  }
}

}  // namespace

absl::StatusOr<Cron> Cron::Parse(std::string_view text, std::string_view zone) {
  text = absl::StripAsciiWhitespace(text);
  std::string_view zone_field = "spec.timeZone";
  if (absl::ConsumePrefix(&text, "CRON_TZ=") || absl::ConsumePrefix(&text, "TZ=")) {
    zone = text.substr(0, text.find_first_of(" \t"));
    text = absl::StripLeadingAsciiWhitespace(text.substr(zone.size()));
    zone_field = "spec.schedule";
  }
  Cron cron;
  cron.zone_ = FindZone(zone);
  if (cron.zone_ == nullptr)
    return Invalid(zone_field, ": \"", zone.substr(0, 64), "\" is not a time zone, such as UTC or Europe/Paris");
  if (absl::ConsumePrefix(&text, "@every ")) {
    absl::Duration interval;
    if (!absl::ParseDuration(absl::StripAsciiWhitespace(text), &interval) || interval <= absl::ZeroDuration() ||
        interval > absl::Hours(24 * 366 * 100)) {
      return Invalid("spec.schedule: @every needs a duration, as in 90s, 5m or 1h30m");
    }
    cron.interval_ = std::max(absl::Trunc(interval, absl::Seconds(1)), absl::Seconds(1));
    return cron;
  }
  for (const auto& [descriptor, fields] : kDescriptors) {
    if (text == descriptor) text = fields;
  }
  RETURN_IF_ERROR(cron.ReadFields(text));
  if (!cron.Match(absl::CivilMinute(kEpoch))) return Invalid("spec.schedule: names a day that does not exist");
  return cron;
}

absl::Status Cron::ReadFields(std::string_view text) {
  const std::vector<std::string_view> words = absl::StrSplit(text, absl::ByAnyChar(" \t"), absl::SkipEmpty());
  if (words.size() != std::size(kUnits)) {
    return Invalid("spec.schedule: must be five fields (minute, hour, day, month, weekday), or @yearly, @monthly, ",
                   "@weekly, @daily, @hourly or @every DURATION");
  }
  Field* const fields[] = {&minutes_, &hours_, &days_, &months_, &weekdays_};
  for (size_t i = 0; i < words.size(); ++i) {
    for (const std::string_view range : absl::StrSplit(words[i], ',')) {
      if (!ReadRange(range, kUnits[i], fields[i]->values)) {
        return Invalid("spec.schedule: \"", range.substr(0, 64), "\" is no ", kUnits[i].name, " from ",
                       kUnits[i].lowest, " to ", kUnits[i].highest, ", or range of such");
      }
      fields[i]->is_any = fields[i]->is_any || range == "*" || range == "?" || range == "*/1";
    }
  }
  if (weekdays_.values[7]) weekdays_.values.set(0);
  follows_clock_ = hours_.values.count() == 24;
  return absl::OkStatus();
}

std::optional<absl::CivilMinute> Cron::Match(absl::CivilMinute from) const {
  for (absl::CivilMinute at = from; at.year() <= from.year() + kYearsToLookAhead;) {
    const bool by_date = days_.values[at.day()];
    const bool by_weekday = weekdays_.values[(static_cast<int>(absl::GetWeekday(at)) + 1) % 7];
    // Where both are restricted, either will do.
    const bool is_day = days_.is_any || weekdays_.is_any ? by_date && by_weekday : by_date || by_weekday;
    if (!months_.values[at.month()]) {
      at = absl::CivilMonth(at) + 1;
    } else if (!is_day) {
      at = absl::CivilDay(at) + 1;
    } else if (!hours_.values[at.hour()]) {
      at = absl::CivilHour(at) + 1;
    } else if (!minutes_.values[at.minute()]) {
      ++at;
    } else {
      return at;
    }
  }
  return std::nullopt;
}

absl::Time Cron::Next(absl::Time after, absl::Time anchor) const {
  if (interval_ > absl::ZeroDuration()) {
    anchor = absl::FromUnixSeconds(absl::ToUnixSeconds(anchor));
    return anchor + absl::Floor(std::max(after, anchor) - anchor, interval_) + interval_;
  }
  // Within one period of the zone, the calendar is a fixed offset from real time.
  const chrono::sys_seconds start{chrono::seconds(absl::ToUnixSeconds(after))};
  for (chrono::sys_seconds from = start + chrono::seconds(1);;) {
    const chrono::sys_info period = zone_->get_info(from);
    chrono::seconds earliest = from.time_since_epoch() + period.offset;
    if (!follows_clock_ && period.begin > chrono::sys_seconds()) {
      // Fixed hours go on from where the last period's clock stopped, be that behind this one's or ahead of it.
      const chrono::seconds stopped =
          period.begin.time_since_epoch() + zone_->get_info(period.begin - chrono::seconds(1)).offset;
      earliest = from == period.begin ? stopped : std::max(earliest, stopped);
    }
    const std::optional<absl::CivilMinute> match = Match(absl::CivilMinute(kEpoch + (earliest.count() + 59)));
    if (!match) return absl::InfiniteFuture();
    const chrono::sys_seconds tick{chrono::seconds(absl::CivilSecond(*match) - kEpoch) - period.offset};
    if (tick < period.end) return absl::FromUnixSeconds(std::max(tick, from).time_since_epoch().count());
    from = period.end;
  }
}

absl::CivilDay Cron::DateOf(absl::Time time) const {
  const chrono::local_seconds local = zone_->to_local(chrono::sys_seconds(chrono::seconds(absl::ToUnixSeconds(time))));
  return absl::ToCivilDay(absl::FromUnixSeconds(local.time_since_epoch().count()), absl::UTCTimeZone());
}

absl::Time Cron::StartOf(absl::CivilDay date) const {
  const chrono::local_seconds midnight(chrono::days(date - absl::CivilDay(1970, 1, 1)));
  return absl::FromUnixSeconds(zone_->to_sys(midnight, chrono::choose::earliest).time_since_epoch().count());
}

}  // namespace spark_operator::apis::kubeflow
