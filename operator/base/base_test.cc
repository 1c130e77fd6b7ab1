#include <filesystem>
#include <fstream>
#include <set>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "operator/base/files.h"
#include "operator/base/json.h"
#include "operator/base/label_selector.h"
#include "operator/base/names.h"
#include "operator/base/properties.h"
#include "operator/base/quantity.h"
#include "operator/base/suggest.h"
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
  EXPECT_EQ(Dump(ParseYaml("base: &b {on_: true, n: 1, q: 'true', z: 007}\nuse: {<<: *b, n: 2}").value()["use"]),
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

TEST(Files, StayInsideTheirFolder) {
  const std::string folder = testing::TempDir() + "/templates";
  std::filesystem::create_directories(folder + "/..data");
  std::ofstream(folder + "/..data/pod") << "inside";
  std::ofstream(folder + "-other") << "outside";
  std::filesystem::create_symlink("..data/pod", folder + "/pod");
  std::filesystem::create_symlink("../templates-other", folder + "/escape");
  EXPECT_EQ(ReadFileInside(folder, folder + "/pod").value(), "inside");
  EXPECT_EQ(ReadFileInside(folder + "/", "pod").value(), "inside");
  for (const std::string& path :
       {folder + "-other", folder + "/../templates-other", folder + "/escape", folder + "/..data"}) {
    EXPECT_FALSE(ReadFileInside(folder, path).ok()) << path;
  }
  EXPECT_EQ(ReadFileInside(folder, folder + "-other").status(), ReadFileInside(folder, folder + "-absent").status());
}

TEST(Quantity, ReadsEveryUnitAndNothingElse) {
  EXPECT_EQ(ParseQuantity("500m"), 0.5);
  EXPECT_EQ(ParseQuantity("1.5Ki"), 1536);
  EXPECT_EQ(ParseQuantity("2E"), 2e18);
  EXPECT_EQ(ParseQuantity("2E3"), 2000);
  for (const char* text : {"", "m", "1g", "1 Gi", "1.2.3", "1e"}) EXPECT_EQ(ParseQuantity(text), std::nullopt) << text;
}

TEST(Suggest, FindsSlipsAndNothingFarFetched) {
  const std::vector<std::string> names = {"mainClass", "jars", "podTemplateSpec"};
  EXPECT_EQ(Nearest("mianclass", names), "mainClass");
  EXPECT_EQ(Nearest("jar", names), "jars");
  EXPECT_EQ(DidYouMean("podTemplate", names), "; did you mean \"podTemplateSpec\"?");
  EXPECT_EQ(DidYouMean("image", names), "");
}

TEST(LabelSelector, MatchesAsTheServerDoes) {
  const Json labels = Parsed(R"({"team": "data", "x.io/tier": "b", "empty": ""})");
  for (const char* text : {"", "team", "!other", "team=data", "team == data, x.io/tier in (a, b)", "other!=a",
                           "empty=", "other notin (a)"}) {
    EXPECT_TRUE(LabelSelector::Parse(text)->Matches(labels)) << text;
  }
  for (const char* text : {"other", "!team", "team!=data", "team=data,x.io/tier notin(a,b)", "other="}) {
    EXPECT_FALSE(LabelSelector::Parse(text)->Matches(labels)) << text;
  }
  for (const char* text : {",", "a=b,", "a=b c", "a in b", "a in (b", "!a=b", "a>1", "a=b&watch=1"}) {
    EXPECT_FALSE(LabelSelector::Parse(text).ok()) << text;
  }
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
