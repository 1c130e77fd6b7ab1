#include "operator/pods/lifetime.h"

#include <gtest/gtest.h>

#include "operator/base/testing/yaml.h"

namespace spark_operator::pods {
namespace {

absl::Time MiddleOfSecond(int64_t second) { return absl::FromUnixMillis(second * 1000 + 500); }

// As a new process finds the pod, long afterwards.
steps::Lifetime ListedLifetime(const std::string& changes) {
  Json pod = Yaml("{metadata: {name: a, creationTimestamp: '1970-01-01T00:00:10Z'}, spec: {nodeName: node}}");
  pod.merge_patch(Yaml(changes));
  return ReadLifetime(kube::ReadMeta(pod), pod, nullptr, absl::FromUnixSeconds(1000));
}

TEST(ReadLifetime, BeginsWithTheBinding) {
  EXPECT_FALSE(ListedLifetime("spec: {nodeName: ''}").was_bound());
  EXPECT_EQ(ListedLifetime(R"(status: {startTime: '1970-01-01T00:00:22Z', conditions: [
      {type: PodScheduled, status: 'True', lastTransitionTime: '1970-01-01T00:00:20Z'}]})"),
            steps::Lifetime{.bound = MiddleOfSecond(20)});
  EXPECT_EQ(ListedLifetime("status: {startTime: '1970-01-01T00:00:22Z'}").bound, MiddleOfSecond(22));
  EXPECT_EQ(ListedLifetime("status: {startTime: '1970-01-01T00:00:01Z'}").bound, MiddleOfSecond(10)) << "restored";
  EXPECT_EQ(ListedLifetime("{}").bound, MiddleOfSecond(10)) << "created on its node";
}

TEST(ReadLifetime, EndsWithTheLastContainerOrWithoutGrace) {
  const std::string exited = "{state: {terminated: {finishedAt: '1970-01-01T00:00:30Z'}}}";
  const std::string later = "{state: {terminated: {finishedAt: '1970-01-01T00:00:40Z'}}}";
  EXPECT_FALSE(ListedLifetime("status: {phase: Running, containerStatuses: [" + exited + ", {}]}").has_ended());
  EXPECT_EQ(ListedLifetime("status: {phase: Failed, containerStatuses: [" + later + ", " + exited + "]}").ended,
            MiddleOfSecond(40));
  EXPECT_EQ(ListedLifetime("status: {phase: Failed, conditions: [{lastTransitionTime: '1970-01-01T00:00:50Z'}]}").ended,
            MiddleOfSecond(50));
  const std::string deleted = "metadata: {deletionTimestamp: '1970-01-01T00:00:55Z', deletionGracePeriodSeconds: ";
  EXPECT_FALSE(ListedLifetime(deleted + "30}").has_ended());
  EXPECT_EQ(ListedLifetime(deleted + "0}").ended, MiddleOfSecond(55));
  const auto forced_and = [&](const std::string& container) {
    return ListedLifetime("{" + deleted + "0}, status: {phase: Failed, containerStatuses: [" + container + "]}}").ended;
  };
  EXPECT_EQ(forced_and(exited), MiddleOfSecond(30));
  EXPECT_EQ(forced_and("{state: {terminated: {finishedAt: '1970-01-01T00:00:59Z'}}}"), MiddleOfSecond(55));
}

TEST(ReadLifetime, ForeseesTheFinalPhaseOfADriverAlone) {
  const std::string exited =
      "status: {phase: Running, containerStatuses: [{state: {terminated: {finishedAt: '1970-01-01T00:00:30Z'}}}]";
  EXPECT_EQ(ListedLifetime(exited + "}").ended, MiddleOfSecond(31));
  EXPECT_FALSE(ListedLifetime(exited + ", initContainerStatuses: [{state: {running: {}}}]}").has_ended());
  EXPECT_FALSE(ListedLifetime("{metadata: {labels: {spark-role: executor}}, " + exited + "}}").has_ended());
}

}  // namespace
}  // namespace spark_operator::pods
