#include "operator/base/names.h"

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "operator/apis/apache/application/apache.h"
#include "operator/apis/apache/cluster/cluster.h"
#include "operator/base/testing/random.h"
#include "operator/base/yaml.h"

namespace spark_operator::apis {
namespace {

// Few letters and a long shared beginning, so that names differ only where shortening and cleaning would hide it.
std::set<std::string> LegalNames() {
  Random random;
  std::set<std::string> names;
  while (names.size() < 400) {
    const std::string name = random.TextOf({"1", "a."}, 1) +
                             std::string(random.OneOf<size_t>({0, 8, 38, 43, 52, 60, 248}), 'a') +
                             random.TextOf({"a", "0", "-", "."}, 5);
    if (IsDnsSubdomain(name)) names.insert(name);
  }
  return names;
}

void ExpectValidAndNew(const Json& object, std::set<std::string>& seen) {
  const std::string& kind = Text(At(object, "kind"));
  const std::string& name = Text(At(object, "metadata", "name"));
  EXPECT_TRUE(kind == "Service"       ? IsServiceName(name)
              : kind == "StatefulSet" ? IsDnsLabel(name) && name.size() <= 52
                                      : IsDnsSubdomain(name))
      << kind << " " << name;
  EXPECT_TRUE(seen.insert(absl::StrCat(kind, " ", name)).second) << kind << " " << name;
  for (const auto& [key, value] : TextMap(At(object, "metadata", "labels"))) EXPECT_TRUE(IsLabelValue(value)) << value;
}

TEST(Property, EveryLegalNameGivesValidObjectsOfItsOwn) {
  const Json spec = ParseYaml(R"({clusterTolerations: {instanceConfig: {initWorkers: 1, minWorkers: 1, maxWorkers: 2}},
      executorSpec: {podTemplateSpec: {}}, sparkConf: {spark.kubernetes.container.image: i}})")
                        .value();
  const Apache apache("op");
  std::set<std::string> seen;
  std::set<std::string> selectors;
  for (const std::string& name : LegalNames()) {
    for (const int64_t attempt : {0, 10}) {
      const spark::DriverObjects driver = apache.DecodeSpec(spec)->Build({"ns", name, "uid", attempt}, {}).value();
      ExpectValidAndNew(driver.pod, seen);
      for (const Json& companion : driver.companions) ExpectValidAndNew(companion, seen);
    }
    const ClusterObjects cluster = BuildCluster({"ns", name, "op"}, DecodeClusterSpec(spec)).value();
    for (const Json& object : cluster.objects) ExpectValidAndNew(object, seen);
    EXPECT_TRUE(selectors.insert(Dump(At(cluster.objects[0], "spec", "selector"))).second) << name;
  }
}

}  // namespace
}  // namespace spark_operator::apis
