#include "operator/apis/kubeflow/connect/spec.h"

#include <gmock/gmock.h>

#include "operator/apis/kubeflow/crds.h"
#include "operator/apis/testing/crd_differences.h"

namespace spark_operator::apis::kubeflow {
namespace {

TEST(ConnectSpec, ReadsWhatTheCrdHas) {
  EXPECT_THAT(CrdDifferences<ConnectSpec>(Crds(), "SparkConnect"), testing::IsEmpty());
}

// The digest is the one that `render` of commit b027f88 prints. A change would restart every server at the upgrade.
TEST(ConnectSpec, HasTheDigestOfTheReleaseWhateverItsService) {
  Json spec =
      Yaml("{sparkVersion: 4.1.2, image: i, executor: {instances: 1}, server: {service: {spec: {type: NodePort}}}}");
  EXPECT_EQ(DecodeConnectSpec(spec).digest, "b28bb6017c787a7");
  spec["server"]["service"]["spec"]["type"] = "ClusterIP";
  EXPECT_EQ(DecodeConnectSpec(spec).digest, "b28bb6017c787a7");
}

}  // namespace
}  // namespace spark_operator::apis::kubeflow
