#include "operator/report/terminal.h"

#include <gmock/gmock.h>

namespace spark_operator::report {
namespace {

TEST(Terminal, ACellCannotForgeARow) {
  EXPECT_EQ(Table({{"A", "B", ""}, {"x\ny\x1b", "z", ""}}), "A          B\nx\\ny\\033   z\n");
}

TEST(Terminal, AnAgeIsInTheLargestUnitThatGivesTwo) {
  EXPECT_EQ(Age(absl::Seconds(119)), "119s");
  EXPECT_EQ(Age(absl::Seconds(120)), "2m");
  EXPECT_EQ(Age(absl::Hours(47)), "47h");
  EXPECT_EQ(Age(absl::Seconds(-3)), "0s");
}

}  // namespace
}  // namespace spark_operator::report
