#include "operator/schema/check.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "operator/base/yaml.h"
#include "operator/schema/kubernetes_types.h"

namespace spark_operator::schema {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> Findings(const std::string& value, const Json& schema) {
  std::vector<std::string> texts;
  for (const Finding& finding : Check(ParseYaml(value).value(), schema, "x")) texts.push_back(finding.text);
  return texts;
}

TEST(Check, ReportsEveryFindingWithItsField) {
  const Json schema = ParseYaml(R"({type: object, required: [name], properties: {name: {type: string},
      mode: {type: string, enum: [Always, Never]}, count: {type: integer}, open: {type: object}}})")
                          .value();
  EXPECT_THAT(Findings("{name: a, mode: Never, count: 1, open: {any: [1]}, absent: null}", schema), ElementsAre());
  EXPECT_THAT(
      Findings("{nmae: a, mode: never, count: '1'}", schema),
      ElementsAre("x.count: must be a whole number", "x.mode: must be one of Always, Never; did you mean \"Never\"?",
                  "x.nmae: unknown field; did you mean \"name\"?", "x.name: is required"));
}

TEST(Check, KnowsKubernetesTypes) {
  EXPECT_THAT(
      Findings(
          R"({tolerations: [], spec: {containers: [{env: [{value: 1}], resources: {limits: {cpu: 1, memory: 2g}}}]}})",
          KubernetesType("PodTemplateSpec")),
      ElementsAre("x.spec.containers[0].env[0].value: must be text; put it in quotes",
                  "x.spec.containers[0].resources.limits[memory]: must be a quantity, as in 2, 500m or 4Gi",
                  "x.tolerations: unknown field; did you mean \"spec.tolerations\"?"));
  EXPECT_THAT(Findings("ports: [{targetPort: web}, {targetPort: 80}]", KubernetesType("ServiceSpec")), ElementsAre());
}

TEST(RequireShape, PassesOverUnknownFields) {
  EXPECT_TRUE(RequireShape(ParseYaml("future: 1").value(), KubernetesType("PodSpec"), "x").ok());
  EXPECT_EQ(RequireShape(ParseYaml("volumes: [~]").value(), KubernetesType("PodSpec"), "x").message(),
            "x.volumes[0]: must be an object");
}

}  // namespace
}  // namespace spark_operator::schema
