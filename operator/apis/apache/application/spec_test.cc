#include "operator/apis/apache/application/spec.h"

#include <gmock/gmock.h>

#include "operator/apis/apache/crds.h"
#include "operator/apis/testing/crd_differences.h"

namespace spark_operator::apis {
namespace {

TEST(ApacheSpec, ReadsWhatTheCrdHas) {
  EXPECT_THAT(CrdDifferences<ApacheSpec>(ApacheCrds(), "SparkApplication"), testing::IsEmpty());
}

}  // namespace
}  // namespace spark_operator::apis
