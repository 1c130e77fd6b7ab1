#include "operator/apis/kubeflow/schedule/spec.h"

#include <gmock/gmock.h>

#include "operator/apis/kubeflow/crds.h"
#include "operator/apis/testing/crd_differences.h"

namespace spark_operator::apis::kubeflow {
namespace {

TEST(ScheduleSpec, ReadsWhatTheCrdHas) {
  // The template is decoded as an application's spec, from the run that it is copied to.
  EXPECT_THAT(CrdDifferences<ScheduleSpec>(Crds(), "ScheduledSparkApplication"),
              testing::ElementsAre("spec.template: is read as embedded, but is object"));
}

}  // namespace
}  // namespace spark_operator::apis::kubeflow
