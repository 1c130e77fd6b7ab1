#include "operator/controllers/application/usage/meter.h"

#include <algorithm>

#include "operator/controllers/application/context.h"
#include "operator/telemetry/usage_counters.h"

namespace spark_operator::controllers {
namespace {

steps::MeteredPod Metered(const PodView& pod) {
  return {std::hash<std::string>()(pod.meta.uid), pod.executor != nullptr, pod.requests, pod.lifetime};
}

steps::StoredUsage StoredUsageOf(const steps::Status& status) {
  const steps::Phase phase = status.phase();
  return {.usage = status.usage,
          .has_live_driver = phase == steps::Phase::kStarting || phase == steps::Phase::kRunning,
          .has_ended_attempt = status.attempt.id > 0 || phase >= steps::Phase::kStopping};
}

}  // namespace

void Meter::OnApplication(const ResourceView* before, const ResourceView* after) {
  if (after == nullptr) return Close(*before);
  if (after->summary.phase != steps::Phase::kTerminated) {
    // The list announces the application again once its pods are known too.
    if (context_.loop->Listed(after->meta.ns).ok()) Open(*after);
  } else if (const Account* account = Find(*after); account != nullptr && !account->is_led && !HasLiveDriver(*after)) {
    accounts_.erase(after->meta.key());
  }
}

void Meter::OnPod(const PodView* before, const PodView* after) {
  const PodView& pod = after != nullptr ? *after : *before;
  const ResourcePtr application = ApplicationOf(pod);
  if (!application) return;
  // A driver that is kept after a timeout runs on, and its release is one more write.
  if (after != nullptr && pod.driver && !pod.lifetime.has_ended() && context_.loop->Listed(pod.meta.ns).ok())
    Open(*application);
  Account* account = Find(*application);
  if (account == nullptr) return;
  // While the watch is failing, changes come from a new list, which does not say when a pod has gone.
  const bool is_watched = context_.loop->Problem(pod.meta.ns).ok();
  if (is_watched) account->heard_at = context_.Now();
  if (after != nullptr || !IsPodOf(*application, pod)) return;
  if (!is_watched && !pod.lifetime.has_ended()) account->ledger.NoteOutage(context_.Now());
  Retire(*account, *application, pod, account->heard_at);
}

void Meter::SetPrices(const steps::Prices& prices) {
  if (prices == prices_) return;
  for (auto& [key, account] : accounts_) {
    const ResourcePtr application = context_.applications.Get(key);
    Follow(account, *application);
    account.ledger.Settle(PodsOf(*application), prices_, context_.Now());
  }
  prices_ = prices;
}

void Meter::OnReconcile(const ResourceView& application, const steps::Status& stored, const PodView* unwatched) {
  Account* account = Find(application);
  if (account == nullptr) return;
  if (unwatched != nullptr) Retire(*account, application, *unwatched, context_.Now());
  Lead(*account, application, stored);
}

std::optional<steps::Usage> Meter::UsageFor(const ResourceView& application, const steps::Status& stored,
                                            const steps::Status& wanted) {
  // Usage begins with the first launch. What ended before usage was counted would get a figure that is far too low.
  const bool had_ended = stored.phase() == steps::Phase::kTerminated && wanted.phase() == steps::Phase::kTerminated;
  if (!stored.usage.counted_until && (had_ended || wanted.phase() == steps::Phase::kInitializing)) return std::nullopt;
  // A request of this reconcile may have outlasted the application.
  const ResourcePtr live = context_.applications.Get(application.meta.key());
  if (!live || live->meta.uid != application.meta.uid) return std::nullopt;
  Account& account = Open(application);
  Lead(account, application, stored);
  const absl::Time now = context_.Now();
  account.ledger.NoteWrite(now);
  return account.ledger.Count(wanted.usage, PodsOf(application), prices_, now);
}

void Meter::OnStored(const ResourceView& application, const steps::Usage& usage) {
  Account* account = Find(application);
  if (account == nullptr) return;
  const bool is_pruned =
      account->inherited && !context_.applications.Get(application.meta.key())->Status().contains("usage");
  Report(*account, application, usage, !is_pruned);
}

void Meter::OnEnded(const ResourceView& application, const steps::Status& stored) {
  Account* account = Find(application);
  if (account == nullptr || application.meta.deletion_time) return;
  // The last write may have landed although it seemed to fail.
  if (account->is_led && stored.usage.counted_until) Report(*account, application, stored.usage, true);
  const auto is_uncounted_driver = [&](const steps::MeteredPod& pod) {
    return !pod.is_executor && !steps::HasAllOf(stored.usage, pod);
  };
  if (!stored.usage.counted_until || std::ranges::none_of(PodsOf(application), is_uncounted_driver))
    accounts_.erase(application.meta.key());
}

Meter::Account* Meter::Find(const ResourceView& application) {
  const auto found = accounts_.find(application.meta.key());
  return found != accounts_.end() && found->second.uid == application.meta.uid ? &found->second : nullptr;
}

Meter::Account& Meter::Open(const ResourceView& application) {
  if (Account* account = Find(application)) return *account;
  const std::string key = application.meta.key();
  const absl::Time now = context_.Now();
  // A driver has a finalizer, so none has come and gone before this.
  const bool awaits_launch = application.summary.phase == steps::Phase::kInitializing && !application.was_restored &&
                             DriversOf(context_.pods, key).empty();
  Account account = {application.meta.uid, steps::Ledger(awaits_launch ? absl::InfinitePast() : now), now};
  return accounts_.insert_or_assign(key, std::move(account)).first->second;
}

void Meter::Lead(Account& account, const ResourceView& application, const steps::Status& stored) {
  account.ledger.Follow(StoredUsageOf(stored));
  if (std::exchange(account.is_led, true) || stored.usage.counted_until) return;
  const steps::Usage so_far = account.ledger.Count({}, PodsOf(application), prices_, context_.Now());
  if (so_far.total != steps::Reservation()) account.inherited = std::make_unique<steps::Usage>(so_far);
}

// Kubeflow's API has no status for a deletion, so the counters get the rest here. An application that has only left
// the scope is its next operator's to count.
void Meter::Close(const ResourceView& application) {
  Account* account = Find(application);
  if (account == nullptr) return;
  if (account->is_led && application.meta.deletion_time) {
    const steps::Usage stored = Follow(*account, application);
    const steps::Usage usage = account->ledger.Count(stored, PodsOf(application), prices_, context_.Now());
    Report(*account, application, usage, stored.counted_until.has_value());
  }
  accounts_.erase(application.meta.key());
}

steps::Usage Meter::Follow(Account& account, const ResourceView& application) const {
  const steps::StoredUsage stored = StoredUsageOf(context_.recorder.Read(application).decoded);
  account.ledger.Follow(stored);
  return stored.usage;
}

void Meter::Retire(Account& account, const ResourceView& application, const PodView& pod, absl::Time at) const {
  account.ledger.Retire(Metered(pod), at);
  if (!account.ledger.IsFull()) return;
  Follow(account, application);
  account.ledger.Compact(PodsOf(application));
}

void Meter::Report(Account& account, const ResourceView& application, const steps::Usage& usage, bool is_kept) const {
  if (account.inherited && !is_kept) account.ledger.TakeIncrease(*account.inherited);
  account.inherited.reset();
  const steps::UsageIncrease increase = account.ledger.TakeIncrease(usage);
  metrics::CountUsage(application.meta.ns, increase.reserved.core_seconds, increase.reserved.gib_seconds,
                      increase.cost);
}

ResourcePtr Meter::ApplicationOf(const PodView& pod) const {
  if (pod.driver) return context_.applications.Get(pod.driver->application_key);
  return pod.executor && HasApplicationLabel(pod) ? context_.applications.GetByLabel(LabelKeyOf(pod)) : nullptr;
}

// An earlier application of the same name may have left pods, and in Apache's API only its driver owns an executor.
bool Meter::IsPodOf(const ResourceView& application, const PodView& pod) const {
  if (pod.driver || !pod.owner_uid.empty()) return pod.owner_uid == application.meta.uid;
  const auto is_anothers_driver = [&](const PodPtr& driver) {
    return driver->meta.uid == pod.executor->driver_uid && driver->owner_uid != application.meta.uid;
  };
  return pod.created >= application.creation_timestamp &&
         std::ranges::none_of(DriversOfRun(context_.pods, pod.run), is_anothers_driver);
}

std::vector<steps::MeteredPod> Meter::PodsOf(const ResourceView& application) const {
  std::vector<PodPtr> candidates = AllExecutorsOf(context_.pods, LabelKeyOf(application.meta));
  candidates.append_range(DriversOf(context_.pods, application.meta.key()));
  std::vector<steps::MeteredPod> pods;
  for (const PodPtr& pod : candidates) {
    if (IsPodOf(application, *pod)) pods.push_back(Metered(*pod));
  }
  return pods;
}

bool Meter::HasLiveDriver(const ResourceView& application) const {
  return std::ranges::any_of(DriversOf(context_.pods, application.meta.key()),
                             [](const PodPtr& driver) { return !driver->lifetime.has_ended(); });
}

}  // namespace spark_operator::controllers
