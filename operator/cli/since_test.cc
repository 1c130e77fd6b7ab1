#include "operator/cli/since.h"

#include <gmock/gmock.h>

#include "operator/base/json.h"

namespace spark_operator::cli {
namespace {

const absl::Time kSinceNow = absl::FromCivil(absl::CivilHour(2026, 3, 20, 12), absl::UTCTimeZone());

TEST(Since, TakesADurationADateOrATime) {
  const std::pair<const char*, const char*> cases[] = {{"7d", "2026-03-13T12:00:00Z"},
                                                       {"1w1d12h", "2026-03-12T00:00:00Z"},
                                                       {"1.5d", "2026-03-19T00:00:00Z"},
                                                       {"90m", "2026-03-20T10:30:00Z"},
                                                       {"999999d", "1970-01-01T00:00:00Z"},
                                                       {"2026-03-01", "2026-03-01T00:00:00Z"},
                                                       {"2026-03-01T02:00:00+01:00", "2026-03-01T01:00:00Z"}};
  for (const auto& [text, want] : cases) EXPECT_EQ(FormatTimestamp(ParseSince(text, kSinceNow).value()), want) << text;
}

TEST(Since, NamesTheFlagForAnythingElse) {
  for (const char* text : {"", "7", "0", "0d", "-7d", "1d-1h", "d", "7days", "1h2d", "1d0", "inf", "infinite-past",
                           "infinite-future", "2026-02-30", "01/02/2026", "2026-03-21"})
    EXPECT_THAT(ParseSince(text, kSinceNow).status().message(), testing::StartsWith("--since is ")) << text;
}

}  // namespace
}  // namespace spark_operator::cli
