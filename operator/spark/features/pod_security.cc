// The restricted Pod Security Standard, as far as a template has to ask for it.

#include <algorithm>

#include "absl/strings/str_join.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

std::vector<std::string_view> UnmetRestrictions(const Json& pod, const Json& container) {
  const Json& own = At(container, "securityContext");
  const auto inherited = [&](const char* key) -> const Json& {
    return At(own, key).is_null() ? At(pod, "securityContext", key) : At(own, key);
  };
  std::vector<std::string_view> unmet;
  if (!IsTrue(inherited("runAsNonRoot"))) unmet.emplace_back("runAsNonRoot: true");
  if (const Json& type = At(inherited("seccompProfile"), "type"); type != "RuntimeDefault" && type != "Localhost")
    unmet.emplace_back("seccompProfile.type: RuntimeDefault");
  if (!std::ranges::contains(TextList(At(own, "capabilities", "drop")), "ALL"))
    unmet.emplace_back("capabilities.drop: [ALL]");
  if (At(own, "allowPrivilegeEscalation") != false) unmet.emplace_back("allowPrivilegeEscalation: false");
  return unmet;
}

}  // namespace

std::vector<std::string> AdviseOnPodSecurity(const Draft& draft) {
  if (!UnmetRestrictions(draft.spec, Items(At(draft.spec, "containers")).back()).empty()) return {};
  std::vector<Json> containers = Items(At(draft.executor_spec, "containers"));
  if (containers.empty()) containers.emplace_back();
  if (!IsBefore(draft.in.spark_version, 4, 3)) {
    SetEscalation(EscalationOf(draft.conf, "executor").value_or(std::nullopt).value_or(false),
                  containers[ExecutorContainerIndex(draft.conf, draft.executor_spec)]);
  }
  containers.append_range(Items(At(draft.executor_spec, "initContainers")));
  for (const Json& container : containers) {
    const std::vector<std::string_view> unmet = UnmetRestrictions(draft.executor_spec, container);
    if (unmet.empty()) continue;
    return {absl::StrCat(draft.in.executor_template.field, ": a container's securityContext lacks ",
                         absl::StrJoin(unmet, " and "),
                         ". Where Pod Security is restricted, the driver runs but every executor is refused")};
  }
  return {};
}

}  // namespace spark_operator::spark
