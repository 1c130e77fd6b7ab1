#include "operator/spark/demand.h"

#include <gmock/gmock.h>

#include "operator/base/testing/yaml.h"

namespace spark_operator::spark {
namespace {

TEST(Demand, CountsAnInitContainerOnlyWhileItRuns) {
  const Json pod = Yaml(R"({
      initContainers: [{restartPolicy: Always, resources: {requests: {cpu: 1, memory: 1}}}, {resources: {requests: {cpu: 4}}}],
      containers: [{resources: {requests: {cpu: 2}, limits: {memory: 8}}}]})");
  const RoleDemand demand = DemandOfPods(pod, 1);
  EXPECT_EQ(demand.requests, (Amounts{{"cpu", 5}, {"memory", 9}}));
  EXPECT_EQ(demand.limits, (Amounts{{"memory", 8}}));
}

TEST(Demand, SumsTheDriverAndItsExecutors) {
  JobDemand job = {{1, {{"cpu", 1}}, {{"cpu", 2}}}, {3, {{"cpu", 2}, {"a/gpu", 1}}, {}}};
  EXPECT_EQ(job.Requests(), (Amounts{{"cpu", 7}, {"a/gpu", 3}}));
  job.executors.count = 0;
  EXPECT_EQ(job.QuotaUsage(), (Amounts{{"cpu", 1}, {"requests.cpu", 1}, {"limits.cpu", 2}, {"pods", 1}}));
}

}  // namespace
}  // namespace spark_operator::spark
