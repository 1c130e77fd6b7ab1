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
