#include "operator/controllers/application/quota.h"

#include <nlohmann/json.hpp>

#include "operator/base/quantity.h"
#include "operator/base/status.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {
namespace {

absl::Status Check(const Json& quota, const spark::Amounts& needed) {
  if (!At(quota, "spec", "scopes").empty() || !At(quota, "spec", "scopeSelector").empty()) return absl::OkStatus();
  absl::Status shortage;
  for (const auto& [name, text] : TextMap(At(quota, "spec", "hard"))) {
    const auto amount = needed.find(name);
    const double hard = ParseQuantity(text).value_or(0) + 1e-6;  // Sums of thousandths are not exact.
    const double used = ParseQuantity(Text(At(quota, "status", "used", name))).value_or(0);
    if (amount == needed.end() || used + amount->second <= hard) continue;
    const bool is_final = amount->second > hard;
    const Json refusal = {
        {"kind", "Status"},
        {"reason", "Forbidden"},
        {"message", absl::StrCat(is_final ? "failed" : "exceeded", " quota: ", Text(At(quota, "metadata", "name")),
                                 ": spec.driver and spec.executor need ", spark::FormatAmount(name, amount->second),
                                 " of ", name, ", which is limited to ", text)}};
    shortage = kube::ApiError(403, Dump(refusal));
    if (is_final) break;
  }
  return shortage;
}

}  // namespace

Task<absl::Status> CheckQuotas(kube::Client* client, std::string ns, spark::Amounts needed) {
  absl::Status verdict;
  const std::function<void(const Json&)> check = [&](const Json& quota) {
    if (absl::Status result = Check(quota, needed); verdict.ok() || kube::IsPermanent(result))
      verdict = std::move(result);
  };
  const kube::Collection quotas = {kube::kQuotas, ns};
  const kube::PageRequest all = {.paged = false};
  CO_RETURN_IF_ERROR((co_await client->List(quotas, all, check)).status());
  co_return verdict;
}

}  // namespace spark_operator::controllers
