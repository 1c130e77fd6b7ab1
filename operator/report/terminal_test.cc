#include "operator/report/terminal.h"

#include <gmock/gmock.h>

namespace spark_operator::report {
namespace {

TEST(Terminal, ACellCannotForgeARow) {
  EXPECT_EQ(Table({{"A", "B", ""}, {"x\ny\x1b", "z", ""}}), "A          B\nx\\ny\\033   z\n");
}

TEST(Terminal, ControlsBeyondAsciiAreEscapedAndLettersAreNot) {
  EXPECT_EQ(OnOneLine("a\xC2\x9Bm \xE2\x80\xA8 \xC2"), "a\\302\\233m \\342\\200\\250 \xC2");
  EXPECT_EQ(Table({{"größe€", "x"}, {"a", "y"}}), "größe€   x\na        y\n");
}

TEST(Terminal, SmallAmountsKeepTheirDigits) {
  EXPECT_EQ(Hours(1234.4 * 3600), "1234");
  EXPECT_EQ(Hours(1.5 * 3600), "1.50");
  EXPECT_EQ(Hours(10), "0.00278");
  EXPECT_EQ(Hours(1e-9), "0");
  EXPECT_EQ(HoursOf(0, 0), "0 (0%)");
  EXPECT_EQ(CostText(1234.5), "1234.50");
  EXPECT_EQ(CostText(0.00123), "0.0012");
  EXPECT_EQ(CostText(0), "0.00");
}

TEST(Terminal, AnAgeIsInTheLargestUnitThatGivesTwo) {
  EXPECT_EQ(Age(absl::Seconds(119)), "119s");
  EXPECT_EQ(Age(absl::Seconds(120)), "2m");
  EXPECT_EQ(Age(absl::Hours(47)), "47h");
  EXPECT_EQ(Age(absl::Seconds(-3)), "0s");
}

}  // namespace
}  // namespace spark_operator::report
