#include "operator/base/manifest_file.h"

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"

namespace spark_operator {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// Each document as JSON, or as its error.
std::vector<std::string> Read(const std::string& text) {
  std::vector<std::string> results;
  for (const ParsedDocument& parsed : ReadDocuments(text)) {
    const auto* error = std::get_if<DocumentError>(&parsed);
    results.push_back(error != nullptr ? absl::StrCat(error->line, ": ", error->what())
                                       : Dump(std::get<Document>(parsed).value));
  }
  return results;
}

// e2e/tests/cli/test_offline.py compares many more with kubectl itself.
TEST(ManifestFile, TypesScalarsAsKubectlDoes) {
  EXPECT_THAT(Read("[yes, 'yes', Off, 0755, 0x1F, 1_000, 4.10, 1e3, 089, ~, 2026-01-01, 1:30, 4.1.2, !!str 1, 2g]"),
              ElementsAre(R"([true,"yes",false,493,31,1000,4.1,1000,89,null,"2026-01-01","1:30","4.1.2","1","2g"])"));
  EXPECT_THAT(Read("on: 1\n'no': 2\n010: 3"), ElementsAre(R"({"8":3,"no":2,"true":1})"));
}

TEST(ManifestFile, GoesOnAfterABrokenDocument) {
  EXPECT_THAT(Read("---\na: 1\n--- # next\n# nothing\n---\nb: [}\n---\r\nc: 3\r\n"),
              ElementsAre(R"({"a":1})", StartsWith("6: not valid YAML"), R"({"c":3})"));
}

TEST(ManifestFile, ReadsJsonOneObjectAfterAnotherAndYamlInBraces) {
  EXPECT_THAT(Read(R"({"a": "\ud83d\ude00"} {"b": 1.0})"), ElementsAre(R"({"a":"😀"})", R"({"b":1})"));
  EXPECT_THAT(Read("{a: 1}"), ElementsAre(R"({"a":1})"));
  EXPECT_THAT(Read("{\n\"a\": 1\n\"b\": 2}"), ElementsAre("3: not valid JSON"));
}

TEST(ManifestFile, ReadsByteOrderMarksAndRefusesOtherEncodings) {
  using std::string_literals::operator""s;
  for (const std::string& text : {"\xEF\xBB\xBF- \xC3\xA9"s, "\xFF\xFE-\0 \0\xE9\0"s, "\xFE\xFF\0-\0 \0\xE9"s}) {
    EXPECT_THAT(Read(text), ElementsAre(R"(["é"])"));
  }
  EXPECT_THAT(Read("a: 1\nb: \xE9 "), ElementsAre(StartsWith("2: not UTF-8")));
  EXPECT_THAT(Read("a\0:\0"s), ElementsAre(HasSubstr("UTF-16")));
}

TEST(ManifestFile, LosesNothingInSilence) {
  EXPECT_THAT(Read("  a: 1\nb: 2"), ElementsAre(StartsWith("2: not valid YAML")));
  EXPECT_THAT(Read("a: {{X}}"), ElementsAre(HasSubstr("quote a value")));
  EXPECT_THAT(Read("a: .inf"), ElementsAre(HasSubstr("quote it")));
  EXPECT_THAT(Read("a: *b"), ElementsAre(HasSubstr("anchor")));
  EXPECT_THAT(Read("a: \"open\nb: 2\n"), ElementsAre(HasSubstr("not valid YAML")));
  EXPECT_THAT(Read("a: 1\n<<: 2"), ElementsAre("2: << takes a map, or a list of maps"));
}

TEST(ManifestFile, NamesCausesThatCannotBeSeen) {
  EXPECT_THAT(Read("a:\n\tb: 1\n\tc: 2"), ElementsAre(HasSubstr("not tabs")));
  EXPECT_THAT(Read("a:\u00A01\nb: 2"), ElementsAre(HasSubstr("no-break space")));
}

TEST(ManifestFile, NamesAFenceCopiedFromMarkdown) {
  EXPECT_THAT(Read("```yaml\na: 1\n```\n"),
              ElementsAre("1: not valid YAML: unknown token; remove Markdown's ``` lines"));
  EXPECT_THAT(Read("a: 1\n```\n"), ElementsAre(HasSubstr("remove Markdown's")));
}

TEST(ManifestFile, RefusesWhatIsPastALimit) {
  std::string laughs = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 60; ++i) absl::StrAppend(&laughs, "a", i, ": &a", i, " [*a", i - 1, ", *a", i - 1, "]\n");
  std::string long_laughs = "a: &a " + std::string(1 << 20, 'x') + "\nb: [*a, *a, *a]";
  for (const std::string& text : {laughs, long_laughs, "a: " + std::string(3 << 20, 'x')}) {
    EXPECT_THAT(Read(text), ElementsAre(HasSubstr("too large")));
  }
  std::string many;
  for (int i = 0; i < 1000; ++i)
    absl::StrAppend(&many, "---\na: &a ", std::string(1000, 'x'),
                    "\nb: &b [*a, *a, *a, *a, *a, *a, *a]\nc: [*b, *b, *b, *b, *b, *b, *b]\n");
  const std::vector<ParsedDocument> documents = ReadDocuments(many);
  EXPECT_LT(documents.size(), 1000);
  EXPECT_THAT(std::get<DocumentError>(documents.back()).what(), HasSubstr("too large"));
  for (const char* start : {"a: ", R"({"a": )"}) {
    EXPECT_THAT(Read(start + std::string(3'000'000, '[')), ElementsAre(HasSubstr("too deeply nested")));
  }
  EXPECT_THAT(Read(std::string(100, '[') + std::string(100, ']')), ElementsAre(StartsWith("[[")));
}

TEST(ManifestFile, KnowsTheLineOfEachField) {
  for (const char* text :
       {"# a\nspec:\n  map:\n    a: 1\n    a.b: 2\n  list:\n  - x\n  - {k: 1,\n     k: 2}\n",
        "{\n\"spec\": {\n\"map\": {\n\"a\": 1,\n\"a.b\": 2},\n\"list\": [\n1,\n{\"k\": 1,\n\"k\": 2}]}}"}) {
    const Document document = std::get<Document>(ReadDocuments(text)[0]);
    EXPECT_EQ(document.location.LineOf("spec.map[a.b]: wrong"), 5);
    EXPECT_EQ(document.location.LineOf("spec.map[absent]: is required"), 3);
    EXPECT_EQ(document.location.LineOf("spec.list[0]: wrong"), 7);
    EXPECT_EQ(document.location.LineOf("spec.list[1].k: wrong"), 9);
    ASSERT_EQ(document.repeated_keys.size(), 1);
    EXPECT_EQ(document.repeated_keys[0].line, 9);
  }
}

}  // namespace
}  // namespace spark_operator
