#include <filesystem>

#include <gtest/gtest.h>

#include "operator/base/files.h"
#include "operator/base/testing/random.h"
#include "operator/fuzz/targets.h"

namespace spark_operator::fuzz {
namespace {

std::string Mutated(std::string text, Random& random) {
  for (size_t edits = 1 + random.Below(3); edits > 0; --edits) {
    const std::string piece =
        random.Below(2) == 0 ? random.AwkwardText() : text.substr(random.Below(text.size() + 1), random.Below(20));
    text.replace(random.Below(text.size() + 1), random.Below(4), piece);
  }
  return text;
}

// The targets' own checks end the process.
TEST(Property, EveryFuzzTargetHoldsOnItsSeedsAndNearThem) {
  Random random;
  for (const auto& [name, target] : Targets()) {
    int seeds = 0;
    for (const auto& file : std::filesystem::directory_iterator("operator/fuzz/seeds/" + std::string(name))) {
      const std::string seed = ReadFile(file.path()).value();
      for (int round = 0; round < 40; ++round) {
        const std::string input = round == 0 ? seed : Mutated(seed, random);
        EXPECT_NO_THROW(target(input)) << name << ": " << input;
      }
      ++seeds;
    }
    EXPECT_GT(seeds, 0) << name;
  }
}

}  // namespace
}  // namespace spark_operator::fuzz
