#include "operator/apis/restore.h"

#include <gtest/gtest.h>

#include "operator/base/testing/yaml.h"

namespace spark_operator::apis {
namespace {

TEST(WasRestored, UnlessSomeoneAppliedThatVeryLabel) {
  const auto restored_after_applying = [](const std::string& applied_labels) {
    Json metadata = Yaml("labels: {velero.io/restore-name: second}");
    metadata["annotations"]["kubectl.kubernetes.io/last-applied-configuration"] =
        Dump(Yaml("metadata: {labels: " + applied_labels + "}"));
    return WasRestored(metadata);
  };
  EXPECT_TRUE(restored_after_applying("{}"));
  EXPECT_TRUE(restored_after_applying("{velero.io/restore-name: first}"));
  EXPECT_FALSE(restored_after_applying("{velero.io/restore-name: second}"));
  EXPECT_FALSE(WasRestored(Yaml("finalizers: [spark.operator/cleanup]")));
}

}  // namespace
}  // namespace spark_operator::apis
