#include "operator/apis/usage/sizing_codec.h"

#include "operator/apis/usage/integer_fields.h"

namespace spark_operator::apis {
namespace {

using steps::MemoryBounds;
using steps::PodMemory;
using steps::Sizes;

constexpr std::string_view kModeNames[] = {"Off", "Recommend", "Auto"};

constexpr IntegerField<PodMemory> kMemoryFields[] = {
    {"heapMiB", &PodMemory::heap}, {"overheadMiB", &PodMemory::overhead}, {"otherMiB", &PodMemory::other}};
constexpr IntegerField<Sizes> kCountFields[] = {{"executors", &Sizes::executors},
                                                {"executorCores", &Sizes::executor_cores}};
constexpr IntegerField<MemoryBounds> kBoundFields[] = {{"minMiB", &MemoryBounds::least},
                                                       {"maxMiB", &MemoryBounds::most},
                                                       {"maxAfterRetryMiB", &MemoryBounds::most_after_retry}};

Json EncodeBounds(const MemoryBounds& bounds) {
  Json json = EncodeIntegers(bounds, kBoundFields);
  if (bounds.is_enforced) json["enforced"] = true;
  return json;
}

MemoryBounds DecodeBounds(const Json& json) {
  MemoryBounds bounds = DecodeIntegers(json, kBoundFields);
  bounds.is_enforced = IsTrue(At(json, "enforced"));
  return bounds;
}

}  // namespace

std::string_view NameOf(steps::SizingMode mode) { return kModeNames[static_cast<int>(mode)]; }

std::optional<steps::SizingMode> SizingModeNamed(std::string_view name) {
  const auto* found = std::ranges::find(kModeNames, name);
  if (found == std::end(kModeNames)) return std::nullopt;
  return static_cast<steps::SizingMode>(found - std::begin(kModeNames));
}

Json EncodeSizes(const Sizes& sizes) {
  Json json = EncodeIntegers(sizes, kCountFields);
  json["driver"] = EncodeIntegers(sizes.driver, kMemoryFields);
  json["executor"] = EncodeIntegers(sizes.executor, kMemoryFields);
  return json;
}

Sizes DecodeSizes(const Json& json) {
  Sizes sizes = DecodeIntegers(json, kCountFields);
  sizes.driver = DecodeIntegers(At(json, "driver"), kMemoryFields);
  sizes.executor = DecodeIntegers(At(json, "executor"), kMemoryFields);
  return sizes;
}

Json EncodeRecommendation(const steps::Recommendation& recommendation) {
  Json json = EncodeSizes(recommendation.sizes);
  json["reason"] = recommendation.reason;
  return json;
}

std::optional<steps::Recommendation> DecodeRecommendation(const Json& json) {
  if (!json.is_object()) return std::nullopt;
  return steps::Recommendation{DecodeSizes(json), Text(At(json, "reason"))};
}

Json EncodeSizing(const steps::Sizing& sizing) {
  const steps::SizingTerms& terms = sizing.terms;
  Json json = {{"mode", NameOf(terms.mode)},
               {"key", terms.key},
               {"attemptId", sizing.attempt},
               {"written", EncodeSizes(terms.written)},
               {"applied", EncodeSizes(sizing.applied)}};
  json["bounds"] = {{"driver", EncodeBounds(terms.bounds.driver)}, {"executor", EncodeBounds(terms.bounds.executor)}};
  if (sizing.raised) json["raised"] = EncodeSizes(*sizing.raised);
  if (sizing.recommendation) json["recommendation"] = EncodeRecommendation(*sizing.recommendation);
  if (sizing.is_recorded) json["recorded"] = true;
  if (!sizing.problem.empty()) json["problem"] = sizing.problem;
  return json;
}

std::optional<steps::Sizing> DecodeSizing(const Json& json) {
  const std::optional<steps::SizingMode> mode = SizingModeNamed(Text(At(json, "mode")));
  if (!mode) return std::nullopt;
  steps::Sizing sizing = {
      .terms = {.mode = *mode,
                .key = Text(At(json, "key")).substr(0, kLongestSizingKey),
                .written = DecodeSizes(At(json, "written")),
                .bounds = {DecodeBounds(At(json, "bounds", "driver")), DecodeBounds(At(json, "bounds", "executor"))}},
      .attempt = Integer(At(json, "attemptId")).value_or(0),
      .applied = DecodeSizes(At(json, "applied")),
      .recommendation = DecodeRecommendation(At(json, "recommendation")),
      .is_recorded = IsTrue(At(json, "recorded")),
      .problem = Text(At(json, "problem"))};
  if (json.contains("raised")) sizing.raised = DecodeSizes(At(json, "raised"));
  return sizing;
}

}  // namespace spark_operator::apis
