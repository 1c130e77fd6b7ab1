#include "operator/apis/usage/history_map.h"

#include <ranges>

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "operator/apis/usage/sizing_codec.h"
#include "operator/apis/usage/usage_codec.h"
#include "operator/base/names.h"

namespace spark_operator::apis {
namespace {

constexpr std::pair<const char*, bool steps::PastRun::*> kRunFlags[] = {
    {"succeeded", &steps::PastRun::succeeded},
    {"raised", &steps::PastRun::was_raised},
    {"driverOutOfMemory", &steps::PastRun::driver_out_of_memory},
    {"executorOutOfMemory", &steps::PastRun::executor_out_of_memory}};

Json EncodeRun(const steps::PastRun& run) {
  Json json = {{"application", run.application},
               {"uid", run.uid},
               {"attemptId", run.attempt},
               {"ended", FormatPreciseTimestamp(run.ended)},
               {"written", EncodeSizes(run.written)},
               {"launched", EncodeSizes(run.launched)},
               {"usage", EncodeUsage(run.usage)}};
  for (const auto& [key, flag] : kRunFlags) json[key] = run.*flag;
  return json;
}

std::optional<steps::PastRun> DecodeRun(const Json& json) {
  constexpr size_t kLongestName = 253;
  const std::optional<absl::Time> ended = Timestamp(At(json, "ended"));
  if (!ended) return std::nullopt;
  steps::PastRun run = {.application = Text(At(json, "application")).substr(0, kLongestName),
                        .uid = Text(At(json, "uid")).substr(0, kLongestName),
                        .attempt = Integer(At(json, "attemptId")).value_or(0),
                        .ended = *ended,
                        .written = DecodeSizes(At(json, "written")),
                        .launched = DecodeSizes(At(json, "launched")),
                        .usage = DecodeUsage(At(json, "usage"))};
  for (const auto& [key, flag] : kRunFlags) run.*flag = IsTrue(At(json, key));
  return run;
}

Json ParsedOrNull(std::string_view text) { return ParseJson(text).value_or(Json()); }

}  // namespace

std::string HistoryMapName(std::string_view key) { return AsObjectName(key, "-sizing-history"); }

Json EncodeHistoryMap(const HistoryMap& map) {
  Json object = {{"apiVersion", "v1"}, {"kind", "ConfigMap"}};
  object["metadata"]["name"] = HistoryMapName(map.key);
  object["metadata"]["labels"][kSizingHistoryLabel] = AsLabelValue(map.key);
  std::string runs;
  for (const steps::PastRun& run : map.history.runs) absl::StrAppend(&runs, Dump(EncodeRun(run)), "\n");
  object["data"] = {{"key", map.key},
                    {"runs", runs},
                    {"recommendation", map.recommendation ? Dump(EncodeRecommendation(*map.recommendation)) : ""}};
  return object;
}

std::optional<HistoryMap> DecodeHistoryMap(const Json& config_map) {
  if (!At(config_map, "metadata", "labels").contains(kSizingHistoryLabel)) return std::nullopt;
  const Json& data = At(config_map, "data");
  HistoryMap map = {.key = Text(At(data, "key")),
                    .recommendation = DecodeRecommendation(ParsedOrNull(Text(At(data, "recommendation"))))};
  const std::vector<std::string_view> lines = absl::StrSplit(Text(At(data, "runs")), '\n', absl::SkipWhitespace());
  for (const std::string_view line :
       lines | std::views::drop(lines.size() - std::min(lines.size(), steps::kMaxPastRuns))) {
    if (std::optional<steps::PastRun> run = DecodeRun(ParsedOrNull(line)))
      map.history = steps::WithRun(std::move(map.history), *std::move(run));
  }
  return map;
}

}  // namespace spark_operator::apis
