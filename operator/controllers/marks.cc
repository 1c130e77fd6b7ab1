#include "operator/controllers/marks.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "operator/base/names.h"

namespace spark_operator::controllers {

const kube::Resource* CompanionResource(std::string_view kind) {
  for (const kube::Resource* resource : {&kube::kConfigMaps, &kube::kServices, &kube::kClaims, &kube::kIngresses,
                                         &kube::kHttpRoutes, &kube::kGrpcRoutes, &kube::kPodGroups}) {
    if (resource->kind == kind) return resource;
  }
  return nullptr;
}

std::string FormatCompanions(const std::vector<Companion>& companions) {
  return absl::StrJoin(companions, ",", [](std::string* out, const Companion& companion) {
    absl::StrAppend(out, companion.resource->kind, "/", companion.name, "/", companion.uid);
  });
}

std::vector<Companion> ParseCompanions(std::string_view text) {
  std::vector<Companion> companions;
  for (const std::string_view entry : absl::StrSplit(text, ',')) {
    const std::vector<std::string> parts = absl::StrSplit(entry, '/');
    if (parts.size() == 3 && CompanionResource(parts[0]) != nullptr && IsDnsSubdomain(parts[1])) {
      companions.push_back({CompanionResource(parts[0]), parts[1], parts[2]});
    }
  }
  return companions;
}

}  // namespace spark_operator::controllers
