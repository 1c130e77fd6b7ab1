#include "operator/controllers/sizing/history_expiry.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "operator/apis/usage/history_map.h"
#include "operator/base/status.h"
#include "operator/kube/api_error.h"
#include "operator/telemetry/log.h"

namespace spark_operator::controllers {
namespace {

std::optional<absl::Time> LastUseOf(const Json& config_map) {
  const std::optional<apis::HistoryMap> map = apis::DecodeHistoryMap(config_map);
  if (map && !map->history.runs.empty()) return map->history.runs.back().ended;
  return Timestamp(At(config_map, "metadata", "creationTimestamp"));
}

}  // namespace

Task<void> HistoryExpiry::Run() {
  for (;;) {
    co_await Sleep(std::min(retention_, absl::Hours(1)));
    const kube::Namespaces namespaces = namespaces_;
    for (const std::string& ns : namespaces) {
      if (const absl::Status swept = co_await Sweep(ns); !swept.ok())
        Log(LogLevel::kWarning, "cannot expire sizing histories", {{"namespace", ns}, {"error", swept.message()}});
    }
  }
}

Task<absl::Status> HistoryExpiry::Sweep(std::string ns) {
  std::vector<kube::ObjectMeta> unused;
  const std::function<void(const Json&)> note = [&](const Json& map) {
    if (LastUseOf(map).value_or(absl::InfiniteFuture()) < clock_.Now() - retention_)
      unused.push_back(kube::ReadMeta(map));
  };
  const kube::Collection histories = {kube::kConfigMaps, ns, apis::kSizingHistoryLabel};
  CO_RETURN_IF_ERROR(co_await client_->ListAll(histories, note));
  absl::Status result;
  for (const kube::ObjectMeta& map : unused) {
    // A run may have been added since the list.
    const absl::Status deleted =
        (co_await client_->DeleteIfUnchanged(kube::kConfigMaps.Path(map.ns, map.name), map)).status();
    if (!kube::IsMissing(deleted) && !kube::IsConflict(deleted)) result.Update(deleted);
  }
  co_return result;
}

}  // namespace spark_operator::controllers
