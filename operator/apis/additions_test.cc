#include "operator/apis/additions.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace spark_operator::apis {
namespace {

std::vector<steps::IdRange> CountedIn(const Json& stored) {
  steps::Status status;
  DecodeAdditions(stored, status);
  return status.executor_failures.counted;
}

TEST(CountedIds, ReadBackAtEveryLength) {
  for (const int singles : {0, 498, 500, 501}) {
    steps::Status status = {.executor_failures = {.count = 1}};
    for (int64_t i = 1; i <= singles; ++i) status.executor_failures.counted.push_back({2 * i, 2 * i});
    if (singles < 500) status.executor_failures.counted.push_back({5000, 6000});
    Json stored = Json::object();
    EncodeAdditions(status, stored);
    EXPECT_EQ(CountedIn(stored), status.executor_failures.counted) << singles;
  }
}

TEST(CountedIds, AFullListOfFormat1CoversTheIdsThatItLost) {
  Json stored;
  for (int id = 1000; id < 1500; ++id) stored["executorFailures"]["countedIds"].push_back(id);
  EXPECT_EQ(CountedIn(stored).front(), (steps::IdRange{0, 1000}));
}

}  // namespace
}  // namespace spark_operator::apis
