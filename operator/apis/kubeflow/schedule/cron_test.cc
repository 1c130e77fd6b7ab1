#include "operator/apis/kubeflow/schedule/cron.h"

#include <gmock/gmock.h>

#include "absl/strings/str_join.h"

namespace spark_operator::apis::kubeflow {
namespace {

// The next three ticks, in UTC.
std::string Ticks(const char* text, const char* zone, const char* after) {
  constexpr const char* kFormat = "%Y-%m-%d %H:%M";
  absl::Time time;
  EXPECT_TRUE(absl::ParseTime(kFormat, after, &time, nullptr));
  const absl::StatusOr<Cron> cron = Cron::Parse(text, zone);
  if (!cron.ok()) return std::string(cron.status().message());
  const absl::Time anchor = time - absl::Minutes(10);
  std::vector<std::string> ticks;
  while (ticks.size() < 3)
    ticks.push_back(absl::FormatTime("%m-%d %H:%M", time = cron->Next(time, anchor), absl::UTCTimeZone()));
  return absl::StrJoin(ticks, ", ");
}

TEST(Cron, ReadsFieldsAndDescriptors) {
  const std::pair<const char*, const char*> cases[] = {
      {"* * * * *", "01-01 00:01, 01-01 00:02, 01-01 00:03"},
      {" 10-20/5,59\t3 * * ? ", "01-01 03:10, 01-01 03:15, 01-01 03:20"},
      {"40/10 0 * * *", "01-01 00:40, 01-01 00:50, 01-02 00:40"},
      {"0 0 * FEB-mar Mon", "02-02 00:00, 02-09 00:00, 02-16 00:00"},
      {"0 0 * * 7", "01-04 00:00, 01-11 00:00, 01-18 00:00"},
      {"0 0 13 * fri", "01-02 00:00, 01-09 00:00, 01-13 00:00"},
      {"0 0 31 * *", "01-31 00:00, 03-31 00:00, 05-31 00:00"},
      {"0 0 29 2 *", "02-29 00:00, 02-29 00:00, 02-29 00:00"},
      {"@weekly", "01-04 00:00, 01-11 00:00, 01-18 00:00"},
      {"@monthly", "02-01 00:00, 03-01 00:00, 04-01 00:00"},
      {"@every 1h30m", "01-01 01:20, 01-01 02:50, 01-01 04:20"},
      {"TZ=Asia/Kolkata @daily", "01-01 18:30, 01-02 18:30, 01-03 18:30"},
  };
  for (const auto& [text, want] : cases) EXPECT_EQ(Ticks(text, "UTC", "2026-01-01 00:00"), want) << text;
}

// New York goes from 02:00 to 03:00 at 07:00 UTC on 8 March 2026, and from 02:00 to 01:00 at 06:00 on 1 November.
TEST(Cron, FiresOnceAcrossDaylightSaving) {
  constexpr const char* kZone = "America/New_York";
  EXPECT_EQ(Ticks("30 2 * * *", kZone, "2026-03-07 00:00"), "03-07 07:30, 03-08 07:00, 03-09 06:30");
  EXPECT_EQ(Ticks("0,30 2,3 * * *", kZone, "2026-03-08 00:00"), "03-08 07:00, 03-08 07:30, 03-09 06:00");
  EXPECT_EQ(Ticks("30 1 * * *", kZone, "2026-10-31 00:00"), "10-31 05:30, 11-01 05:30, 11-02 06:30");
  EXPECT_EQ(Ticks("30 1 * * *", kZone, "2026-11-01 06:10"), "11-02 06:30, 11-03 06:30, 11-04 06:30");
  EXPECT_EQ(Ticks("0 2 * * *", kZone, "2026-10-31 00:00"), "10-31 06:00, 11-01 07:00, 11-02 07:00");
  EXPECT_EQ(Ticks("30 * * * *", kZone, "2026-11-01 05:00"), "11-01 05:30, 11-01 06:30, 11-01 07:30");
  EXPECT_EQ(Ticks("30 * * * *", kZone, "2026-03-08 06:00"), "03-08 06:30, 03-08 07:30, 03-08 08:30");
}

// Abseil has its own reader of zones, and of the system's files.
TEST(Cron, ADailyJobRunsOnceOnEveryDayOfEveryKindOfZone) {
  for (const char* name :
       {"Europe/Dublin", "Australia/Lord_Howe", "America/Santiago", "America/Havana", "Asia/Tehran"}) {
    absl::TimeZone zone;
    if (!absl::LoadTimeZone(name, &zone)) GTEST_SKIP() << "this system has no zoneinfo";
    for (const int hour : {0, 1, 2, 23}) {
      const Cron cron = Cron::Parse(absl::StrCat("15 ", hour, " * * *"), name).value();
      absl::Time tick = absl::FromCivil(absl::CivilDay(2025, 1, 1), zone);
      for (absl::CivilDay day(2025, 1, 1); day.year() == 2025; ++day) {
        const absl::TimeZone::TimeInfo want = zone.At(absl::CivilMinute(day) + (hour * 60 + 15));
        tick = cron.Next(tick, tick);
        ASSERT_EQ(tick, want.kind == absl::TimeZone::TimeInfo::SKIPPED ? want.trans : want.pre) << name;
      }
    }
  }
}

TEST(Cron, NamesWhatIsWrong) {
  for (const char* text : {"", "* * * *", "* * * * * *", "60 * * * *", "5-1 * * * *", "*/0 * * * *", "1,,2 * * * *",
                           "* * 0 * *", "* * * an *", "0 0 30 2 *", "*-5 * * * *", "@often", "@every", "@every -1s",
                           "@every 5", "@every inf", "CRON_TZ=Mars/Olympus @daily"}) {
    EXPECT_THAT(Ticks(text, "UTC", "2026-01-01 00:00"), testing::StartsWith("spec.schedule: ")) << text;
  }
  EXPECT_THAT(Ticks("@daily", "/etc/localtime", "2026-01-01 00:00"), testing::StartsWith("spec.timeZone: "));
}

}  // namespace
}  // namespace spark_operator::apis::kubeflow
