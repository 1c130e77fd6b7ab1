#include "operator/apis/kubeflow/digest/digest.h"

#include <gmock/gmock.h>

#include "operator/base/files.h"
#include "operator/base/testing/yaml.h"

namespace spark_operator::apis::kubeflow {
namespace {

// A spec with each field of v1_fields.h in each place. In it, an object with the key "k" is a map or counts whole.
Json EveryField() { return ParseJson(ReadFile("operator/apis/kubeflow/digest/every_field.json").value()).value(); }

// What `render` of commit b027f88 puts on the pod of a SparkConnect with that spec.
constexpr const char* kReleasedDigest = "9af6778d0d1d3d8";

TEST(DigestV1, CountsEveryFieldThatTheReleaseCounted) { EXPECT_EQ(DigestV1(EveryField()), kReleasedDigest); }

void AddToEachObject(Json& value, const char* field) {
  if (!value.is_structured() || value.contains("k")) return;
  for (Json& item : value) AddToEachObject(item, field);
  if (value.is_object()) value[field] = "x";
}

// This holds whatever //operator/schema learns, since the test is not even linked with it.
TEST(DigestV1, IgnoresFieldsThatKubernetesAddsLater) {
  Json spec = EveryField();
  for (Json& embedded : spec["executor"]) AddToEachObject(embedded, "laterField");
  for (const char* embedded : {"volumes", "service"}) AddToEachObject(spec[embedded], "laterField");
  ASSERT_EQ(spec["executor"]["template"]["spec"]["containers"][0]["resources"]["laterField"], "x");
  EXPECT_EQ(DigestV1(spec), kReleasedDigest);
}

TEST(DigestV1, CountsAFieldThatOurCrdAddsLaterOnlyOnceItIsSet) {
  const std::string before = DigestV1(Yaml("{image: i}"));
  EXPECT_EQ(DigestV1(Yaml("{image: i, laterField: {}, driver: {laterField: null}}")), before);
  EXPECT_NE(DigestV1(Yaml("{image: i, laterField: 1}")), before);
  EXPECT_NE(DigestV1(Yaml("{image: i, driver: {laterField: 1}}")), before);
}

}  // namespace
}  // namespace spark_operator::apis::kubeflow
