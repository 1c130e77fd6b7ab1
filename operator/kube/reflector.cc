#include "operator/kube/reflector.h"

#include "absl/time/clock.h"
#include "operator/base/status.h"
#include "operator/kube/api_error.h"
#include "operator/telemetry/log.h"

namespace spark_operator::kube {

Reflector::Reflector(Client* client, Collection collection, Decoder decode, Cache* cache, std::function<void()> on_sync,
                     Watcher watcher)
    : client_(client),
      collection_(std::move(collection)),
      decode_(std::move(decode)),
      cache_(cache),
      on_sync_(std::move(on_sync)),
      watcher_(std::move(watcher)) {}

Task<void> Reflector::Run() {
  for (;;) {
    absl::Duration pause;
    if (const auto* listing = std::get_if<Watcher::Listing>(&watcher_.state())) {
      pause = co_await ListPage(*listing);
    } else {
      pause = co_await WatchFrom(std::get<Watcher::Watching>(watcher_.state()).version);
    }
    co_await Sleep(pause);
  }
}

Task<absl::Duration> Reflector::ListPage(Watcher::Listing listing) {
  const PageRequest request{.continue_token = listing.continue_token, .paged = listing.paged};
  const std::function<void(const Json&)> keep = [this](const Json& item) { pages_.push_back(Decode(item)); };
  const absl::StatusOr<PageEnd> page = co_await client_->List(collection_, request, keep);
  if (!page.ok()) {
    pages_.clear();
    const absl::Duration pause = watcher_.ListFailed(page.status(), absl::Uniform(random_, 0.0, 1.0));
    Report(page.status(), pause);
    co_return pause;
  }
  watcher_.PageArrived(page->continue_token, page->version);
  if (page->continue_token.empty()) {
    cache_->Replace(collection_.ns, std::exchange(pages_, {}));
    problem_ = absl::OkStatus();
    synced_ = true;
    on_sync_();
  }
  co_return absl::ZeroDuration();
}

Task<absl::Duration> Reflector::WatchFrom(std::string version) {
  const Client::EventHandler apply = [this](std::string_view type, const Json& object) {
    if (type == "ADDED" || type == "MODIFIED") cache_->Put(Decode(object));
    if (type == "DELETED") cache_->Remove(ReadMeta(object));
    watcher_.EventApplied(Text(At(object, "metadata", "resourceVersion")));
    problem_ = absl::OkStatus();
  };
  const absl::Time began = absl::Now();
  const absl::Duration timeout = Watcher::WatchTimeout(absl::Uniform(random_, 0.0, 1.0));
  const absl::Status result = co_await client_->Watch(collection_, std::move(version), timeout, apply);
  const absl::Duration pause = watcher_.WatchEnded(result, absl::Now() - began, absl::Uniform(random_, 0.0, 1.0));
  Report(result, pause);
  co_return pause;
}

ObjectPtr Reflector::Decode(const Json& object) const {
  const Json& meta = At(object, "metadata");
  return decode_(object, cache_->Get(Key(Text(At(meta, "namespace")), Text(At(meta, "name")))).get());
}

void Reflector::Report(const absl::Status& result, absl::Duration pause) {
  problem_ = result;
  if (result.ok()) return;
  if (HttpCode(result) == 404) problem_ = NotServed(collection_.resource);
  Log(IsVersionUnusable(result) ? LogLevel::kInfo : LogLevel::kWarning, "cannot watch, will retry",
      {{"kind", collection_.resource.kind},
       {"namespace", collection_.ns.empty() ? "*" : collection_.ns},
       {"error", problem_.message()},
       {"in", absl::FormatDuration(absl::Trunc(pause, absl::Milliseconds(100)))}});
}

}  // namespace spark_operator::kube
