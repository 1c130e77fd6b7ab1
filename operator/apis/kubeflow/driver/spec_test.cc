#include "operator/apis/kubeflow/driver/spec.h"

#include <gmock/gmock.h>

#include "operator/apis/kubeflow/crds.h"
#include "operator/apis/testing/crd_differences.h"

namespace spark_operator::apis::kubeflow {
namespace {

TEST(KubeflowSpec, ReadsWhatTheCrdHas) {
  // The CRD spells out these Kubernetes types, which are passed on whole.
  EXPECT_THAT(CrdDifferences<KubeflowSpec>(Crds(), "SparkApplication"),
              testing::ElementsAre("spec.batchSchedulerOptions.resources: is read as embedded, but is object",
                                   "spec.driver.ports: is read as embedded, but is array",
                                   "spec.executor.ports: is read as embedded, but is array"));
}

}  // namespace
}  // namespace spark_operator::apis::kubeflow
