#include "operator/telemetry/log.h"

#include <gtest/gtest.h>

namespace spark_operator {
namespace {

TEST(Log, UsersTextCannotForgeALineOrAField) {
  EXPECT_EQ(FormatLogLine(absl::UnixEpoch(), LogLevel::kWarning, "launch failed",
                          {{"name", "pi"}, {"error", "a\nERROR b=\"c\""}, {"empty", ""}}),
            "1970-01-01T00:00:00.000Z WARN launch failed name=pi error=\"a\\nERROR b=\\\"c\\\"\" empty=\"\"\n");
}

}  // namespace
}  // namespace spark_operator
