#include <gtest/gtest.h>

#include "steps/application/testing/world.h"

namespace spark_operator::steps {
namespace {

TEST(Property, EveryHistoryOfPodsEndsTruthfullyAndCleanly) {
  using enum WorldOptions::Policies;
  for (const WorldOptions::Policies policies : {kConsecutiveRestarts, kTotalRestartsAndReruns}) {
    for (uint64_t life = 0; life < 250 * kLivesFactor && !HasFailure(); ++life) {
      SCOPED_TRACE(testing::Message() << "policies " << static_cast<int>(policies) << ", life " << life);
      StatusStorage storage;
      World(life + (static_cast<uint64_t>(GTEST_FLAG_GET(random_seed)) << 32), {policies}, &storage).Live();
    }
  }
}

}  // namespace
}  // namespace spark_operator::steps
