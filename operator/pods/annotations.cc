#include "operator/pods/annotations.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "operator/base/names.h"

namespace spark_operator::controllers {
namespace {

constexpr const kube::Resource* kCompanionKinds[] = {&kube::kConfigMaps, &kube::kServices,       &kube::kClaims,
                                                     &kube::kIngresses,  &kube::kHttpRoutes,     &kube::kGrpcRoutes,
                                                     &kube::kPodGroups,  &kube::kPluginPodGroups};

std::string_view WordFor(const kube::Resource* resource) {
  return resource == &kube::kPluginPodGroups ? "PluginPodGroup" : resource->kind;
}

}  // namespace

kube::Resource ResourceOf(const apis::ApiNames& names) { return {names.api_version, names.kind, names.plural}; }

void Mark(const apis::ApiNames& names, const kube::ObjectMeta& application, int64_t attempt, Json& object) {
  Json& metadata = object["metadata"];
  metadata["ownerReferences"].push_back(kube::OwnerReference(ResourceOf(names), application));
  metadata["annotations"][kAttemptAnnotation] = absl::StrCat(attempt);
  metadata["annotations"][kGenerationAnnotation] = absl::StrCat(application.generation);
}

const kube::Resource* CompanionResource(std::string_view api_version, std::string_view kind) {
  for (const kube::Resource* resource : kCompanionKinds) {
    if (resource->api_version == api_version && resource->kind == kind) return resource;
  }
  return nullptr;
}

std::string FormatCompanions(const std::vector<Companion>& companions) {
  return absl::StrJoin(companions, ",", [](std::string* out, const Companion& companion) {
    absl::StrAppend(out, WordFor(companion.resource), "/", companion.name, "/", companion.uid);
  });
}

std::vector<Companion> ParseCompanions(std::string_view text) {
  std::vector<Companion> companions;
  for (const std::string_view entry : absl::StrSplit(text, ',')) {
    const std::vector<std::string> parts = absl::StrSplit(entry, '/');
    const auto* resource = std::ranges::find(kCompanionKinds, parts[0], WordFor);
    if (parts.size() == 3 && resource != std::end(kCompanionKinds) && IsDnsSubdomain(parts[1])) {
      companions.push_back({*resource, parts[1], parts[2]});
    }
  }
  return companions;
}

steps::Demand DemandOf(spark::Amounts requests) {
  return {spark::WholeUnits(requests["cpu"] * 1000), spark::WholeUnits(requests["memory"] / (1 << 20))};
}

std::string FormatDemand(const steps::Demand& demand) { return absl::StrCat(demand.millicores, "/", demand.mebibytes); }

std::optional<steps::Demand> ParseDemand(std::string_view text) {
  const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(text, '/');
  uint32_t millicores = 0;
  uint32_t mebibytes = 0;
  if (!absl::SimpleAtoi(parts.first, &millicores) || !absl::SimpleAtoi(parts.second, &mebibytes)) return std::nullopt;
  return steps::Demand{millicores, mebibytes};
}

}  // namespace spark_operator::controllers
