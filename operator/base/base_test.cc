#include <set>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "operator/base/files.h"
#include "operator/base/json.h"
#include "operator/base/names.h"
#include "operator/base/properties.h"
#include "operator/base/yaml.h"

namespace spark_operator {
namespace {

using ::testing::HasSubstr;

Json Parsed(std::string_view text) { return ParseJson(text).value(); }

TEST(Json, ReadsWrongTypesAsEmpty) {
  const Json value = Parsed(R"({"a": {"b": "text"}, "n": 7, "huge": 18446744073709551615})");
  EXPECT_EQ(Text(At(value, "a", "b")), "text");
  EXPECT_EQ(Text(At(value, "n", "b", "c")), "");
  EXPECT_EQ(Integer(At(value, "a")), std::nullopt);
  EXPECT_EQ(Integer(At(value, "huge")), INT64_MAX);
  EXPECT_TRUE(Items(At(value, "a")).empty());
}

TEST(Json, DumpsBrokenUtf8WithoutThrowing) { EXPECT_EQ(Dump("a\xff"), "\"a\xEF\xBF\xBD\""); }

TEST(MergePatch, DeletesWithNullKeepsWhatIsSameAndReplacesArraysWhole) {
  const Json from = Parsed(R"({"history": {"0": "a", "1": "b"}, "list": [1, 2], "same": {"x": 1}, "old": 1})");
  const Json to = Parsed(R"({"history": {"1": "b", "2": "c"}, "list": [1], "same": {"x": 1}})");
  const Json patch = MergePatchBetween(from, to);
  EXPECT_EQ(Dump(patch), R"({"history":{"0":null,"2":"c"},"list":[1],"old":null})");
  Json patched = from;
  patched.merge_patch(patch);
  EXPECT_EQ(patched, to);
}

TEST(MergePatch, IsEmptyWhenOnlyNullsDiffer) {
  EXPECT_TRUE(MergePatchBetween(Parsed(R"({"a": {"b": 1}})"), Parsed(R"({"a": {"b": 1, "c": null}})")).empty());
}

TEST(Yaml, TypesScalarsAndMergesKeys) {
  EXPECT_EQ(Dump(ParseYaml("base: &b {on_: true, n: 1, q: 'true', z: 007}\nuse: {n: 2, <<: *b}").value()["use"]),
            R"({"n":2,"on_":true,"q":"true","z":"007"})");
}

TEST(Yaml, ReadsEveryLineEnding) {
  for (const char* text : {"a: 1\nb: 2\n", "a: 1\r\nb: 2\r\n", "a: 1\rb: 2\r"}) {
    EXPECT_EQ(Dump(ParseYaml(text).value()), R"({"a":1,"b":2})");
  }
}

TEST(Yaml, NamesTheBrokenLine) { EXPECT_THAT(ParseYaml("a: 1\nb: [}").status().message(), HasSubstr("line 2")); }

TEST(Yaml, RefusesAnAliasOfItself) {
  EXPECT_THAT(ParseYaml("a: &a [*a]").status().message(), HasSubstr("too deeply nested"));
}

TEST(Files, NamesThePathThatCannotBeRead) {
  EXPECT_THAT(ReadFile("/no/such/file").status().message(), HasSubstr("/no/such/file"));
  EXPECT_THAT(ReadFile("/").status().message(), HasSubstr("directory"));
}

TEST(Properties, WritesUsersTextAsText) {
  const StringMap properties = {{"#a b=", " x\\y\nz=1 "}, {"u", "é😀"}};
  const std::string text = WriteProperties(properties);
  EXPECT_EQ(text, "\\#a\\ b\\==\\ x\\\\y\\nz\\=1 \nu=\\u00E9\\uD83D\\uDE00\n");
  EXPECT_EQ(ReadProperties(text).value(), properties);
}

TEST(Properties, ReadsEverySeparatorAndLineEnding) {
  EXPECT_EQ(ReadProperties("\xEF\xBB\xBF"
                           "a=1\r\n# note \\\n  b : 2\rc 3\n! note\nd=x,\\\n   y\ne\nf=\\\\\na=4")
                .value(),
            (StringMap{{"a", "4"}, {"b", "2"}, {"c", "3"}, {"d", "x,y"}, {"e", ""}, {"f", "\\"}}));
}

TEST(Properties, NamesTheLineOfABadEscape) {
  EXPECT_THAT(ReadProperties("a=1\nb=C:\\users").status().message(), HasSubstr("line 2"));
}

TEST(Names, KeepsTheUsualNameWhereItIsValid) {
  EXPECT_EQ(AsServiceName("pi-0", "-driver-svc"), "pi-0-driver-svc");
  EXPECT_EQ(AsObjectName("1.pi-0", "-driver"), "1.pi-0-driver");
  EXPECT_EQ(AsLabelValue("v4_2.0"), "v4_2.0");
}

TEST(Names, DerivesValidAndDistinctOnes) {
  const std::string wide(250, 'a');
  const std::vector<std::string> stems = {"a.b", "a-b", "a_b", "A.b", "1st", "", "-", "数据", wide, wide + "b"};
  std::set<std::string> services;
  for (const std::string& stem : stems) {
    const std::string service = AsServiceName(stem, "-svc");
    EXPECT_TRUE(IsDnsLabel(service) && service[0] >= 'a') << service;
    EXPECT_TRUE(IsDnsSubdomain(AsObjectName(stem, "-driver"))) << stem;
    EXPECT_TRUE(IsLabelValue(AsLabelValue(stem))) << stem;
    services.insert(service);
  }
  EXPECT_EQ(services.size(), stems.size());
}

}  // namespace
}  // namespace spark_operator
