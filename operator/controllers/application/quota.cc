#include "operator/controllers/application/quota.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "operator/base/quantity.h"
#include "operator/controllers/framework/refusal.h"

namespace spark_operator::controllers {
namespace {

// The reasons and the first words are those of the API server's own quota check.
std::optional<steps::Refusal> ShortageIn(const Json& quota, const spark::Amounts& needed) {
  if (!At(quota, "spec", "scopes").empty() || !At(quota, "spec", "scopeSelector").empty()) return std::nullopt;
  std::optional<steps::Refusal> shortage;
  for (const auto& [name, text] : TextMap(At(quota, "spec", "hard"))) {
    const auto amount = needed.find(name);
    const double hard = ParseQuantity(text).value_or(0) + 1e-6;  // Sums of thousandths are not exact.
    const double used = ParseQuantity(Text(At(quota, "status", "used", name))).value_or(0);
    if (amount == needed.end() || used + amount->second <= hard) continue;
    const std::string detail =
        absl::StrCat(" quota: ", Text(At(quota, "metadata", "name")), ": spec.driver and spec.executor need ",
                     spark::FormatAmount(name, amount->second), " of ", name, ", which is limited to ", text);
    if (amount->second > hard) return steps::Refusal{{observers::Reason::kForbidden, "failed" + detail}, true};
    shortage = {{observers::Reason::kExceededQuota, "exceeded" + detail}};
  }
  return shortage;
}

}  // namespace

Task<std::optional<steps::Refusal>> CheckQuotas(kube::Client* client, std::string ns, spark::Amounts needed) {
  std::optional<steps::Refusal> verdict;
  const std::function<void(const Json&)> check = [&](const Json& quota) {
    std::optional<steps::Refusal> shortage = ShortageIn(quota, needed);
    if (shortage && (!verdict || shortage->permanent)) verdict = std::move(shortage);
  };
  const kube::Collection quotas = {kube::kQuotas, ns};
  const kube::PageRequest all = {.paged = false};
  if (const absl::Status listed = (co_await client->List(quotas, all, check)).status(); !listed.ok())
    co_return RefusalOf(listed);
  co_return verdict;
}

}  // namespace spark_operator::controllers
