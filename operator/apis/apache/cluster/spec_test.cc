#include "operator/apis/apache/cluster/spec.h"

#include <gmock/gmock.h>

#include "operator/apis/apache/crds.h"
#include "operator/apis/testing/crd_differences.h"

namespace spark_operator::apis {
namespace {

TEST(ClusterSpec, ReadsWhatTheCrdHas) {
  // ObjectParts reads both parts of an object, and the CRD has only a spec for the autoscaler.
  EXPECT_THAT(CrdDifferences<ClusterSpec>(ApacheCrds(), "SparkCluster"),
              testing::ElementsAre("spec.workerSpec.horizontalPodAutoscalerMetadata: is not in the CRD"));
}

}  // namespace
}  // namespace spark_operator::apis
