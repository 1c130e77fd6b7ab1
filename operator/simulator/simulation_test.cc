#include "operator/simulator/simulation.h"

#include <gtest/gtest.h>

namespace spark_operator::simulator {
namespace {

// These few also run under the sanitizers. ./dev test runs thousands on the optimised build.
TEST(Simulation, KeepsTheGuaranteesAndRepeatsItself) {
  for (uint64_t seed = 0; seed < 8; ++seed) {
    const Result result = Simulate(seed);
    EXPECT_EQ(result.violation, "") << "seed " << seed << "\n" << result.trace;
    EXPECT_EQ(Simulate(seed).digest, result.digest) << "seed " << seed;
  }
}

}  // namespace
}  // namespace spark_operator::simulator
