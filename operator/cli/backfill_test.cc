#include "operator/cli/backfill.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "absl/strings/str_join.h"
#include "operator/apis/registry/registry.h"

namespace spark_operator::cli {
namespace {

apis::Timetable InBerlin(const std::string& schedule) {
  const apis::ApiGroup& group = *std::ranges::find(apis::DefaultApiGroups(), "kubeflow", &apis::ApiGroup::name);
  return std::get<apis::ScheduleRole>(group.KindWith<apis::ScheduleRole>()->role)
      .timetable({{"schedule", schedule}, {"timeZone", "Europe/Berlin"}})
      .value();
}

std::string Ticks(const std::string& schedule, const std::string& from, const std::string& to) {
  const auto ticks = TicksBetween(InBerlin(schedule), from, to, *Timestamp("2026-06-02T12:00:00Z"));
  if (!ticks.ok()) return std::string(ticks.status().message());
  return absl::StrJoin(*ticks, " ", [](std::string* out, absl::Time tick) { *out += FormatTimestamp(tick); });
}

TEST(Backfill, TakesTheTicksOfWholeDaysInTheSchedulesZone) {
  EXPECT_EQ(Ticks("0 0 * * *", "2026-03-29", "2026-03-30"), "2026-03-28T23:00:00Z 2026-03-29T22:00:00Z");
  EXPECT_EQ(Ticks("0 * * * *", "2026-01-01T01:00:00Z", "2026-01-01T03:00:00+01:00"),
            "2026-01-01T01:00:00Z 2026-01-01T02:00:00Z");
  EXPECT_EQ(Ticks("0 20 * * *", "2026-06-01", "2026-06-09"), "2026-06-01T18:00:00Z");
  EXPECT_EQ(Ticks("@every 12h", "2026-01-01", "2026-01-01"), "2026-01-01T00:00:00Z 2026-01-01T12:00:00Z");
}

TEST(Backfill, NamesWhatIsWrong) {
  using testing::HasSubstr;
  EXPECT_THAT(Ticks("@daily", "2026-02-30", "2026-03-05"), HasSubstr("--from: must be a date"));
  EXPECT_THAT(Ticks("@daily", "2026-02-01", "infinite-future"), HasSubstr("--to: must be a date"));
  EXPECT_THAT(Ticks("@daily", "2026-02-02", "2026-02-01"), HasSubstr("later than --to"));
  EXPECT_THAT(Ticks("@daily", "2027-01-01", "2027-01-02"), HasSubstr("no past tick"));
  EXPECT_THAT(Ticks("* * * * *", "2026-01-01", "2026-01-01"), HasSubstr("more than 1000 runs"));
}

TEST(Backfill, ADateStandsForItsFirstTickOrItsBeginning) {
  EXPECT_EQ(FormatTimestamp(TimeAt(InBerlin("30 2 * * *"), "2026-01-05").value()), "2026-01-05T01:30:00Z");
  EXPECT_EQ(FormatTimestamp(TimeAt(InBerlin("@yearly"), "2026-01-05").value()), "2026-01-04T23:00:00Z");
  EXPECT_EQ(FormatTimestamp(TimeAt(InBerlin("@daily"), "2026-01-05T07:08:09.5Z").value()), "2026-01-05T07:08:09Z");
}

}  // namespace
}  // namespace spark_operator::cli
