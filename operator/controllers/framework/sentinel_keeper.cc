#include "operator/controllers/framework/sentinel_keeper.h"

#include <nlohmann/json.hpp>

#include "absl/strings/numbers.h"
#include "operator/base/status.h"
#include "operator/kube/api_error.h"
#include "operator/telemetry/log.h"
#include "operator/telemetry/metrics.h"

namespace spark_operator::controllers {
namespace {

constexpr const char* kCounter = "sentinel.dummy.number";

}  // namespace

void SentinelKeeper::Reconciled(const std::string& key, const ResourceView* resource) {
  if (resource == nullptr || !resource->IsIdleSentinel()) return health_.Forget(key);
  const auto round_trip = health_.Reconciled(key, {resource->meta.uid, resource->meta.generation}, SteadyNow());
  if (round_trip) metrics::ObserveSentinel(*round_trip);
  changed_.NotifyAll();
}

void SentinelKeeper::SetDelay(absl::Duration delay) {
  health_.set_delay(delay);
  changed_.NotifyAll();
}

Task<void> SentinelKeeper::Run() {
  while (!stopped_) {
    const std::optional<std::string> key = health_.TakeDue(SteadyNow());
    if (!key) {
      co_await changed_.WaitAtMost(std::min(health_.NextDue() - SteadyNow(), absl::Minutes(1)));
      continue;
    }
    const absl::StatusOr<sentinel::Revision> touched = co_await Touch(*key);
    touched.ok() ? health_.Touched(*key, *touched) : health_.TouchFailed(*key);
    if (touched.ok() || kube::IsMissing(touched.status())) continue;
    const std::pair<std::string, std::string> where = kube::SplitKey(*key);
    LogAbout({resources_->resource().kind, where.first, where.second}, LogLevel::kWarning, "cannot touch a sentinel",
             {{"error", touched.status().message()}});
  }
}

void SentinelKeeper::Stop() {
  stopped_ = true;
  changed_.NotifyAll();
}

// The write bypasses the store, whose cache would show the reply at once. Only the watch may bring the change back.
Task<absl::StatusOr<sentinel::Revision>> SentinelKeeper::Touch(std::string key) {
  const std::string path = resources_->resource().Path(kube::SplitKey(key).first, kube::SplitKey(key).second);
  CO_ASSIGN_OR_RETURN(const Json live, co_await client_->Get(path));
  const ResourcePtr view = resources_->Decode(live);
  if (!view->IsIdleSentinel()) co_return absl::FailedPreconditionError("it is no sentinel any more");
  uint32_t count = 0;
  if (!absl::SimpleAtoi(Text(At(live, "spec", "sparkConf", kCounter)), &count)) count = 0;
  Json patch;
  patch["spec"]["sparkConf"][kCounter] = absl::StrCat(count + 1);
  CO_ASSIGN_OR_RETURN(const Json patched, co_await client_->Patch(path, view->meta.version, std::move(patch)));
  co_return sentinel::Revision{view->meta.uid, kube::ReadMeta(patched).generation};
}

}  // namespace spark_operator::controllers
