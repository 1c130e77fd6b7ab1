#include "operator/pods/termination_message.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "operator/pods/pod_reader.h"

namespace spark_operator::pods {
namespace {

std::string MeasuredLine(std::string_view json) { return absl::StrCat(kMeasurementMarker, json, "\n"); }

// Spark's container is the last.
Json PodEndedWith(const std::vector<std::string>& messages) {
  Json pod;
  for (size_t i = 0; i < messages.size(); ++i) {
    pod["spec"]["containers"][i]["name"] = absl::StrCat("c", i);
    Json& status = pod["status"]["containerStatuses"][i];
    status["name"] = absl::StrCat("c", i);
    status["state"]["terminated"]["exitCode"] = 1;
    if (!messages[i].empty()) status["state"]["terminated"]["message"] = messages[i];
  }
  return pod;
}

TEST(TakeMeasurement, LeavesExactlyWhatTheJobWrote) {
  const std::string line = MeasuredLine(R"({"peakTasks":4})");
  const struct {
    std::string message;
    std::string own;
    int64_t peak_tasks;  // -1 for no measurement.
  } cases[] = {
      {"", "", -1},
      {"no rows\n", "no rows\n", -1},
      {line, "", 4},
      {"no rows\n" + line, "no rows\n", 4},
      {"before" + line + "after", "beforeafter", 4},
      {MeasuredLine(R"({"peakTasks":1})") + line, "", 4},
      {"cut" + line.substr(0, line.size() - 3), "cut", -1},
      {line + MeasuredLine("[1]") + MeasuredLine(std::string(3000, '[')), "", 4},
      {MeasuredLine(R"({"peakTasks":-4,"driver":7})"), "", 0},
      {MeasuredLine(R"({"peakTasks":9000000000000000000})"), "", INT32_MAX},
      {"see spark-operator-measured/1 {}", "see spark-operator-measured/1 {}", -1},
  };
  for (const auto& c : cases) {
    std::string message = c.message;
    const std::optional<observers::Measurement> got = TakeMeasurement(message);
    EXPECT_EQ(message, c.own);
    EXPECT_EQ(got ? got->peak_tasks : -1, c.peak_tasks) << c.message;
  }
}

TEST(TakeMeasurement, DropsAMarkerThatTheKubeletCutShort) {
  const std::string own(3060, 'x'), cut = (own + MeasuredLine("{}")).substr(0, 3072);
  std::string of_four = cut, of_one = cut;
  EXPECT_FALSE(TakeMeasurement(of_four, 4) || TakeMeasurement(of_one, 1));
  EXPECT_EQ(of_four, own);
  EXPECT_EQ(of_one, cut);
}

TEST(ReadPod, HasTheMeasurementOfSparksContainerAndOtherwiseLooksAsWithoutIt) {
  const std::string line = MeasuredLine(R"({"spilledMiB":7,"executor":{"executionMiB":64}})");
  for (const std::string own : {"", "login failed: password=hunter2"}) {
    const Json plain = PodEndedWith({"of the sidecar", own}), measured = PodEndedWith({"of the sidecar", own + line});
    const observers::Pod pod = ReadPod({}, measured, nullptr);
    ASSERT_NE(pod.measurement, nullptr);
    EXPECT_EQ(*pod.measurement, (observers::Measurement{.executor = {.execution = 64}, .spilled = 7}));
    EXPECT_EQ(pod.spark()->exit->cause.message, ReadPod({}, plain, nullptr).spark()->exit->cause.message);
    EXPECT_FALSE(pod.spark()->exit->cause.message.contains("hunter2"));
    EXPECT_EQ(DumpStatusWithoutMeasurement(measured), Dump(At(plain, "status")));
  }
  EXPECT_EQ(ReadPod({}, PodEndedWith({line, ""}), nullptr).measurement, nullptr);
}

}  // namespace
}  // namespace spark_operator::pods
