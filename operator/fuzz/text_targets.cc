#include <sys/mman.h>
#include <unistd.h>

#include <cmath>

#include <nlohmann/json.hpp>

#include "absl/log/check.h"
#include "absl/strings/str_split.h"
#include "operator/apis/kubeflow/schedule/cron.h"
#include "operator/apis/usage/measurement_codec.h"
#include "operator/base/json_parser.h"
#include "operator/base/label_selector.h"
#include "operator/base/properties.h"
#include "operator/base/quantity.h"
#include "operator/fuzz/targets.h"
#include "operator/kube/line_framer.h"
#include "operator/kube/transport/kubeconfig.h"
#include "operator/pods/termination_message.h"
#include "operator/spark/resources.h"

namespace spark_operator::fuzz {
namespace {

std::pair<std::string_view, std::string_view> FirstLineAndRest(std::string_view input) {
  return absl::StrSplit(input, absl::MaxSplits('\n', 1));
}

// Against nlohmann's own parser, and with skipped fields against the whole.
void TryJson(std::string_view input) {
  const absl::StatusOr<Json> ours = ParseJson(input);
  const JsonFields omitted = {{"a"}, {"b", {{"c"}}}};
  const absl::StatusOr<Json> filtered = ParseJson(input, {.skipped_fields = &omitted});
  // A fault inside a skipped field may go unnoticed.
  CHECK(filtered.ok() || !ours.ok());
  // That one takes a NUL for the end.
  if (input.contains('\0') ||
      static_cast<size_t>(std::ranges::count(input, '[') + std::ranges::count(input, '{')) > kMaxJsonDepth)
    return;
  const Json theirs = Json::parse(input, nullptr, /*allow_exceptions=*/false);
  CHECK_EQ(ours.ok(), !theirs.is_discarded());
  if (!ours.ok()) return;
  CHECK(*ours == theirs) << Dump(*ours);
  CHECK(!filtered->contains("a") && !At(*filtered, "b").contains("c") && At(*filtered, "d") == At(theirs, "d"));
}

// However a stream is cut, the same lines come out.
void TryFraming(std::string_view input) {
  constexpr size_t kMaxLine = 64;
  const auto frame = [input](size_t piece) {
    std::vector<std::string> lines;
    kube::LineFramer framer(kMaxLine, [&](std::string_view line) {
      CHECK(!line.empty() && line.size() <= kMaxLine && !line.contains('\n'));
      lines.emplace_back(line);
      return absl::OkStatus();
    });
    bool is_whole = true;
    for (size_t at = 0; at < input.size() && is_whole; at += piece)
      is_whole = framer.Feed(input.substr(at, piece)).ok();
    return std::pair(lines, is_whole);
  };
  if (!input.empty()) CHECK(frame(input.size()) == frame(1 + static_cast<unsigned char>(input.back()) % 80));
}

void TryProperties(std::string_view input) {
  const absl::StatusOr<StringMap> read = ReadProperties(input);
  if (read.ok()) CHECK(ReadProperties(WriteProperties(*read)) == read);
}

void TrySizes(std::string_view input) {
  if (const std::optional<double> amount = ParseQuantity(input)) {
    CHECK(!std::isnan(*amount));
    for (const char* resource : {"cpu", "memory"}) spark::FormatAmount(resource, *amount);
    spark::WholeUnits(*amount);
  }
  CHECK_GE(spark::MebibytesOf(input).value_or(0), 0);
  const auto [heap, factor] = FirstLineAndRest(input);
  const spark::Conf conf(
      {{"spark.driver.memory", std::string(heap)}, {spark::kSharedOverheadFactor, std::string(factor)}}, "conf");
  CHECK_GE(spark::PodMebibytes(conf, "driver", spark::Language::kJvm, spark::ReleaseOf("4.1.2")).value_or(0), 0);
}

void TryCron(std::string_view input) {
  const auto [text, zone] = FirstLineAndRest(input);
  const auto cron = apis::kubeflow::Cron::Parse(text, zone);
  const absl::Time anchor = absl::FromUnixSeconds(1'774'740'000);  // Hours before Europe's clocks jump.
  absl::Time at = anchor;
  for (int tick = 0; tick < 4 && cron.ok() && at != absl::InfiniteFuture(); ++tick) {
    const absl::Time next = cron->Next(at, anchor);
    CHECK_GT(next, at);
    at = next;
  }
}

void TrySelectors(std::string_view input) {
  const absl::StatusOr<LabelSelector> selector = LabelSelector::Parse(input);
  if (!selector.ok()) return;
  const Json labels = {{"a", "b"}, {"c", ""}};
  CHECK_EQ(LabelSelector::Parse(selector->text()).value().Matches(labels), selector->Matches(labels));
}

// Loading opens no other file, runs no plugin and connects to nothing.
void TryKubeconfig(std::string_view input) {
  static const int file = memfd_create("kubeconfig", 0);
  CHECK(ftruncate(file, 0) == 0 && pwrite(file, input.data(), input.size(), 0) == std::ssize(input));
  const auto config = kube::LoadClusterConfig({.kubeconfig = absl::StrCat("/proc/self/fd/", file)});
  if (config.ok()) CHECK(!config->server.host.empty() && !config->server.path.contains('\n'));
}

// Whatever the job wrote, a measurement can be stored. A line that the listener adds is found, and only it is taken.
void TryTermination(std::string_view input) {
  std::string own(input);
  const std::optional<observers::Measurement> forged = pods::TakeMeasurement(own);
  if (forged) CHECK(apis::DecodeMeasurement(apis::EncodeMeasurement(*forged)) == *forged && forged->spilled >= 0);
  if (input.contains(pods::kMeasurementMarker)) return;
  std::string message = absl::StrCat(input, pods::kMeasurementMarker, "{\"peakTasks\":3}\n");
  CHECK_EQ(pods::TakeMeasurement(message).value().peak_tasks, 3);
  CHECK_EQ(message, input);
}

}  // namespace

std::map<std::string_view, Target> TextTargets() {
  return {
      {"json", TryJson}, {"framing", TryFraming},     {"properties", TryProperties}, {"sizes", TrySizes},
      {"cron", TryCron}, {"selectors", TrySelectors}, {"kubeconfig", TryKubeconfig}, {"termination", TryTermination}};
}

}  // namespace spark_operator::fuzz
