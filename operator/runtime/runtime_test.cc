#include "operator/runtime/runtime.h"

#include <gmock/gmock.h>

#include "operator/kube/testing/scripted_transport.h"

namespace spark_operator::runtime {
namespace {

using testing::ElementsAre;

// "KIND GAUGE" for each controller of an operator that serves `groups`.
std::vector<std::string> ControllersFor(const std::string& groups) {
  EventLoop loop;
  kube::ScriptedTransport server(loop.executor());
  kube::Client client(&server, {});
  Runtime runtime(loop.executor(), {&client, &client, &client},
                  config::LoadConfig("", {"spark.kubernetes.operator.apis=" + groups}).value());
  std::vector<std::string> controllers;
  for (const metrics::ControllerReadings& each : runtime.Readings().controllers)
    controllers.push_back(absl::StrCat(each.kind, " ", each.gauge));
  return controllers;
}

TEST(Runtime, HasOneControllerForEachKindOfTheChosenGroups) {
  EXPECT_THAT(ControllersFor("apache"), ElementsAre("SparkApplication applications", "SparkCluster clusters"));
  EXPECT_THAT(ControllersFor("kubeflow"),
              ElementsAre("KubeflowSparkApplication kubeflow_applications", "ScheduledSparkApplication schedules",
                          "SparkConnect connect_servers"));
}

}  // namespace
}  // namespace spark_operator::runtime
