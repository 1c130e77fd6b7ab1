#include "operator/spark/conf.h"

#include <gmock/gmock.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "operator/base/files.h"
#include "operator/base/testing/random.h"
#include "operator/spark/submission_keys.h"

namespace spark_operator::spark {
namespace {

using ::testing::HasSubstr;

absl::StatusOr<int64_t> Mebibytes(const std::string& text) {
  return Conf({{"size", text}}, "conf").Mebibytes("size", -1);
}

TEST(Property, ASizeIsItsBytesRoundedDownInEverySpelling) {
  const std::vector<std::pair<std::string, int>> units = {{"b", 0},  {"k", 10},  {"kb", 10}, {"", 20},
                                                          {"m", 20}, {"mb", 20}, {"g", 30},  {"gb", 30},
                                                          {"t", 40}, {"tb", 40}, {"p", 50},  {"pb", 50}};
  Random random;
  for (int round = 0; round < 5000; ++round) {
    const auto [unit, shift] = random.OneOf(units);
    const uint64_t count = random.Below(uint64_t{1} << random.Below(61 - shift));
    const std::string text =
        absl::StrCat(random.TextOf({" ", "0"}, 1), count, random.Below(2) ? unit : absl::AsciiStrToUpper(unit),
                     random.TextOf({" "}, 1));
    ASSERT_EQ(Mebibytes(text).value(), count << shift >> 20) << text;
  }
}

TEST(Property, AnyOtherTextIsNoSize) {
  Random random;
  for (int round = 0; round < 2000; ++round) {
    const std::string text =
        absl::StrCat(random.TextOf({"1", "9"}, 3), random.OneOf<std::string>({".", "-", "+", "x", "i", "e", ","}),
                     random.TextOf({"5", "g", "b", "m"}, 2));
    ASSERT_THAT(Mebibytes(text).status().message(), HasSubstr("conf[size]: ")) << text;
  }
}

TEST(SubmissionKeys, AreDocumented) {
  EXPECT_THAT(ReadFile("docs/spark-properties.md").value(), HasSubstr(SubmissionKeyReference()))
      << "\n"
      << SubmissionKeyReference();
}

TEST(SubmissionKeys, CatchSlipsAndLeaveTheRestOfSparkAlone) {
  EXPECT_THAT(SuspectKey("spark.driver.memroy", "4.1.2"), HasSubstr("\"spark.driver.memory\""));
  EXPECT_THAT(SuspectKey("spark.kubernetes.driver.labels.a.b/c", "9"),
              HasSubstr("\"spark.kubernetes.driver.label.a.b/c\""));
  EXPECT_THAT(SuspectKey("spark.kubernetes.something.new", "4.1.2"), HasSubstr("no property"));
  EXPECT_THAT(SuspectKey("fs.s3a.endpoint", "4.1.2"), HasSubstr("ignores"));
  for (const char* key : {"spark.kubernetes.something.new", "spark.sql.shuffle.partitions", "spark.ui.port",
                          "spark.jars.ivy", "spark.kubernetes.driver.ui.service.enabled",
                          "spark.kubernetes.executor.resizeInterval", "spark.kubernetes.executor.label.a"}) {
    EXPECT_EQ(SuspectKey(key, "4.2.0"), "") << key;
  }
}

}  // namespace
}  // namespace spark_operator::spark
