#include "operator/cli/arguments.h"

#include <gmock/gmock.h>

namespace spark_operator::cli {
namespace {

using testing::ElementsAre;

absl::StatusOr<Arguments> Parse(const std::vector<std::string>& words) {
  constexpr Flag kFlags[] = {{"--conf", "", "K=V"}, {"--all", "-A", ""}};
  return Arguments::Parse(kFlags, words);
}

TEST(Arguments, TakesEverySpelling) {
  const Arguments arguments = Parse({"--conf", "a=1", "-A", "--conf=b=2"}).value();
  EXPECT_THAT(arguments.All("--conf"), ElementsAre("a=1", "b=2"));
  EXPECT_TRUE(arguments.Has("--all"));
}

TEST(Arguments, GivesBareWordsToTheFlagThatTakesMany) {
  constexpr Flag kFlags[] = {{"--filename", "-f", "PATH", "", true}};
  const std::vector<std::string> words = {"-f", "a", "b=c", "-", "-f", "-"};
  EXPECT_THAT(Arguments::Parse(kFlags, words)->All("--filename"), ElementsAre("a", "b=c", "-", "-"));
  EXPECT_EQ(Arguments::Parse(kFlags, words, Operands::kLast)->All("--filename").size(), 4);
}

TEST(Arguments, NamesTheWrongWord) {
  EXPECT_EQ(Parse({"--cnof=secret"}).status().message(), "unknown flag --cnof");
  EXPECT_EQ(Parse({"--conf"}).status().message(), "--conf needs a value: --conf K=V");
  EXPECT_EQ(Parse({"--all=no"}).status().message(), "--all takes no value");
  EXPECT_EQ(Parse({""}).status().message(), "unexpected argument \"\"");
}

TEST(Arguments, TakesOperandsAndJoinedValues) {
  constexpr Flag kFlags[] = {{"--output", "-o", "FORMAT"}};
  const std::vector<std::string> words = {"a", "-ojson", "--", "-o"};
  const Arguments anywhere = Arguments::Parse(kFlags, words, Operands::kAnywhere).value();
  EXPECT_THAT(anywhere.operands(), ElementsAre("a", "-o"));
  EXPECT_EQ(anywhere.Last("--output"), "json");
  EXPECT_EQ(Arguments::Parse(kFlags, words, Operands::kLast)->operands(), words);
}

}  // namespace
}  // namespace spark_operator::cli
