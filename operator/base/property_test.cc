#include <gmock/gmock.h>

#include "operator/base/manifest_file.h"
#include "operator/base/properties.h"
#include "operator/base/testing/random.h"
#include "operator/base/yaml.h"

namespace spark_operator {
namespace {

Json RandomValue(Random& random, int depth);

Json RandomObject(Random& random, int depth) {
  Json object = Json::object();
  for (size_t count = random.Below(4); count > 0; --count) {
    object[random.Below(8) == 0 ? random.AwkwardText() : random.TextOf({"a", "b"}, 2)] = RandomValue(random, depth - 1);
  }
  return object;
}

Json RandomValue(Random& random, int depth) {
  switch (random.Below(depth > 0 ? 7 : 3)) {
    case 0:
      return random.AwkwardText();
    case 1:
      return static_cast<int>(random.Below(5)) - 2;
    case 2:
      return random.Below(2) == 0;
    case 3:
      return Json::array({RandomValue(random, depth - 1), RandomValue(random, 0)});
    default:
      return RandomObject(random, depth);
  }
}

// e2e/tests/apache/test_spark_submit.py does the same against the JVM's own reader.
TEST(Property, WrittenPropertiesAreAsciiAndReadBack) {
  Random random;
  for (int round = 0; round < 2000; ++round) {
    const StringMap properties = {{random.AwkwardText(), random.AwkwardText()},
                                  {random.AwkwardText(), random.AwkwardText()}};
    const std::string text = WriteProperties(properties);
    ASSERT_TRUE(std::ranges::all_of(text, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); })) << text;
    ASSERT_EQ(std::ranges::count(text, '\n'), properties.size()) << text;
    ASSERT_EQ(ReadProperties(text).value(), properties) << text;
  }
}

TEST(Property, AMergePatchLeadsFromAnyObjectToAnyOtherAndNoFurther) {
  Random random;
  for (int round = 0; round < 2000; ++round) {
    const Json from = RandomObject(random, 3);
    const Json to = RandomObject(random, 3);
    const Json patch = MergePatchBetween(from, to);
    Json patched = from;
    patched.merge_patch(patch);
    ASSERT_EQ(patched, to) << from;
    ASSERT_EQ(patch.empty(), from == to);
    ASSERT_TRUE(MergePatchBetween(patched, to).empty());
  }
}

TEST(Property, WrittenYamlReadsBack) {
  Random random;
  for (int round = 0; round < 2000; ++round) {
    const Json value = {{"value", RandomValue(random, 3)}, {"lines", random.AwkwardText() + "\n"}};
    const std::string text = WriteYaml(value);
    const std::vector<ParsedDocument> read = ReadDocuments(text);
    ASSERT_TRUE(read.size() == 1 && std::holds_alternative<Document>(read[0])) << text;
    ASSERT_EQ(std::get<Document>(read[0]).value, value) << text;
  }
}

}  // namespace
}  // namespace spark_operator
