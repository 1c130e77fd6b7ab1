#include "sentinel/health.h"

#include <gtest/gtest.h>

namespace spark_operator::sentinel {
namespace {

TEST(Sentinel, IgnoresTheCaseOfItsLabel) {
  EXPECT_TRUE(IsSentinel("True"));
  EXPECT_FALSE(IsSentinel("false"));
  EXPECT_FALSE(IsSentinel(""));
}

TEST(Liveness, FailsOnlyWhenAReconcileIsStuck) {
  const absl::Time now = absl::UnixEpoch();
  EXPECT_TRUE(Liveness(absl::InfiniteFuture(), now).ok());
  EXPECT_TRUE(Liveness(now - absl::Minutes(29), now).ok());
  EXPECT_FALSE(Liveness(now - absl::Minutes(30), now).ok());
}

}  // namespace
}  // namespace spark_operator::sentinel
