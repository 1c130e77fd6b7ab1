#include "operator/apis/spec_reader.h"

#include <gmock/gmock.h>

#include "operator/apis/testing/crd_differences.h"
#include "operator/base/testing/yaml.h"

namespace spark_operator::apis {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

struct SamplePart {
  std::string name;

  void Read(SpecReader& in) { in("name", name); }
};

struct SampleSpec {
  int64_t port = 8090;
  std::optional<int64_t> count;
  std::optional<SamplePart> part;
  std::vector<SamplePart> parts;
  std::vector<int64_t> codes;
  StringMap labels;
  Json pod;

  void Read(SpecReader& in) {
    in("port", port);
    in("count", count);
    in("part", part);
    in("parts", parts);
    in("codes", codes);
    in("labels", labels);
    in("pod", pod);
    in.Ignore("old");
  }
};

TEST(SpecReader, FillsEachMember) {
  const auto spec = SpecReader::Decode<SampleSpec>(
      Yaml("{port: 1, count: 0, part: {}, parts: [{name: a}], codes: [2, 3], labels: {k: v}, pod: {any: [thing]}}"));
  EXPECT_EQ(spec.port, 1);
  EXPECT_EQ(spec.count, 0);
  EXPECT_TRUE(spec.part.has_value());
  EXPECT_EQ(spec.parts.at(0).name, "a");
  EXPECT_THAT(spec.codes, ElementsAre(2, 3));
  EXPECT_THAT(spec.labels, ElementsAre(Pair("k", "v")));
  EXPECT_EQ(spec.pod, Yaml("{any: [thing]}"));
}

TEST(SpecReader, NeverTakesAWrongTypeForZero) {
  const auto spec = SpecReader::Decode<SampleSpec>(
      Yaml("{port: '1', count: x, part: null, parts: [5, {name: b}], codes: [x, 3], labels: [a]}"));
  EXPECT_EQ(spec.port, 8090);
  EXPECT_EQ(spec.count, std::nullopt);
  EXPECT_FALSE(spec.part.has_value());
  EXPECT_EQ(spec.parts.at(1).name, "b");
  EXPECT_THAT(spec.codes, ElementsAre(3));
  EXPECT_TRUE(spec.labels.empty());
}

TEST(CompareWithCrd, FindsMistypedKeysWrongTypesAndForgottenFields) {
  const Json crd = Yaml(R"({type: object, properties: {
      port: {type: string}, count: {type: integer}, old: {type: boolean},
      part: {type: object, properties: {name: {type: string}, path: {type: string}}},
      parts: {type: array, items: {type: object, properties: {title: {type: string}}}},
      codes: {type: array, items: {type: integer}}, labels: {type: object, additionalProperties: {type: string}},
      pod: {type: object, x-kubernetes-preserve-unknown-fields: true}}})");
  std::vector<std::string> differences;
  CompareWithCrd(SpecReader::Describe<SampleSpec>(), crd, "spec", differences);
  EXPECT_THAT(differences,
              ElementsAre("spec.part.path: is not read", "spec.parts[*].name: is not in the CRD",
                          "spec.parts[*].title: is not read", "spec.port: is read as integer, but is string"));
}

}  // namespace
}  // namespace spark_operator::apis
