#include "operator/base/json_parser.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"

namespace spark_operator {
namespace {

using Action = JsonFilter::Action;

std::string Nested(size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); }

TEST(JsonFilter, LeavesOutFieldsByTheirPlaceAndThroughLists) {
  const JsonFields skipped_fields = {{"a"}, {"b", {{"c"}}}};
  const auto parsed = ParseJson(R"({"a":{"x":[1,"\n"]},"b":[{"a":1,"c":[{}],"d":{"c":2}},{"c":3}],"c":4})",
                                {.skipped_fields = &skipped_fields});
  EXPECT_EQ(Dump(parsed.value()), R"({"b":[{"a":1,"d":{"c":2}},{}],"c":4})");
}

TEST(JsonFilter, KeepsTheTextOfASkippedObjectOrListOnRequest) {
  const JsonFields skipped = {{.key = "a", .keeps_text = true}};
  const auto parse = [&](std::string_view text) { return ParseJson(text, {.skipped_fields = &skipped}); };
  EXPECT_EQ(parse(R"({"a": {"x": ["}", {}]} ,"b":{"a":{}}})").value(),
            Json({{"a", R"({"x": ["}", {}]})"}, {"b", {{"a", Json::object()}}}}));
  EXPECT_EQ(At(parse(R"({"a":[]})").value(), "a"), "[]");
  EXPECT_TRUE(At(parse(R"({"a":"{}"})").value(), "a").is_null()) << "a string must not pass for an object";
  EXPECT_FALSE(parse(R"({"a":{"x":)").ok());
}

TEST(JsonFilter, StopsWhereItsReaderHasEnough) {
  const JsonFilter filter = {
      .inspect = [](const Json& found,
                    const Json&) { return IsTrue(At(found, "enough")) ? Action::kStop : Action::kKeep; },
      .depth = 1,
      .key = "m"};
  EXPECT_EQ(Dump(ParseJson(R"({"a":{"m":{"enough":true}},"m":{"enough":true},"z":1})", filter).value()),
            R"({"a":{"m":{"enough":true}},"m":{"enough":true}})");
  EXPECT_EQ(Dump(ParseJson(R"({"m":{},"z":1})", filter).value()), R"({"m":{},"z":1})");
  EXPECT_FALSE(ParseJson(R"({"m":{},"z":)", filter).ok());
}

TEST(JsonFilter, BracketsAndQuotesInASkippedStringDoNotEndTheField) {
  const JsonFields skipped = {{"a"}};
  const std::string text = R"({"a":[{"]}":"\"}]"},"\\",[[]]],"b":1})";
  EXPECT_EQ(Dump(ParseJson(text, {.skipped_fields = &skipped}).value()), R"({"b":1})");
  for (size_t length = 0; length < text.size(); ++length)
    EXPECT_FALSE(ParseJson(text.substr(0, length), {.skipped_fields = &skipped}).ok()) << length;
  EXPECT_FALSE(ParseJson(R"({"a":[1},"b":1})", {.skipped_fields = &skipped}).ok());
}

TEST(ParseJson, RefusesWhatIsNotJsonWithoutQuotingIt) {
  for (const std::string& text : std::vector<std::string>{"", "secret", "{} {}", "[1,]", "01", "1e999", "\"\xff\"",
                                                          R"("\ud800")", "/**/1", std::string("1\0x", 3)}) {
    EXPECT_EQ(ParseJson(text).status(), absl::DataLossError("malformed JSON")) << text;
  }
}

TEST(ParseJson, KeepsWholeNumbersExactAndTheLaterOfTwoEqualKeys) {
  const std::string numbers = "[-9223372036854775808,18446744073709551615,0.1,1e+100]";
  EXPECT_EQ(Dump(ParseJson(numbers).value()), numbers);
  EXPECT_EQ(Dump(ParseJson("\xEF\xBB\xBF"
                           R"({"a":{"x":1},"a":{"y":"\u0000"}})")
                     .value()),
            R"({"a":{"y":"\u0000"}})");
}

TEST(JsonFilter, ADeepItemIsCutAndDisturbsNoOther) {
  std::vector<std::string> seen;
  const auto take = [&](const Json& item, const Json&) {
    seen.push_back(Text(At(item, "name")));
    return Action::kDrop;
  };
  const std::string text =
      absl::StrCat(R"({"items":[{"name":"a\"[{"},{"deep":)", Nested(10'000), R"(,"name":"b"},{"name":"c"}],"end":1})");
  EXPECT_EQ(Dump(ParseJson(text, {nullptr, take, 2, "items"}).value()), R"({"end":1,"items":[null,null,null]})");
  EXPECT_THAT(seen, testing::ElementsAre("a\"[{", "b", "c"));
  EXPECT_EQ(Dump(ParseJson(Nested(kMaxJsonDepth)).value()), Nested(kMaxJsonDepth));
  EXPECT_EQ(Dump(ParseJson(Nested(kMaxJsonDepth + 1)).value()), Nested(kMaxJsonDepth).insert(kMaxJsonDepth, "null"));
  EXPECT_FALSE(ParseJson(std::string(10'000, '[')).ok());
}

}  // namespace
}  // namespace spark_operator
