// Keeps a ledger for each application that is under way, and gives it the pods of the cache. It makes no request and
// wakes no reconcile. A standby does the same, so that it takes over without a gap.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "operator/controllers/application/pod_view.h"
#include "operator/controllers/framework/resource_view.h"
#include "steps/usage/ledger.h"

namespace spark_operator::controllers {

struct ApplicationContext;

class Meter {
 public:
  explicit Meter(const ApplicationContext* context) : context_(*context) {}

  // These two are as Cache::Listener.
  void OnApplication(const ResourceView* before, const ResourceView* after);
  void OnPod(const PodView* before, const PodView* after);
  void SetPrices(const steps::Prices& prices);

  // Called by each reconcile before it may write. `unwatched` is a driver that is not in the cache, or null.
  void OnReconcile(const ResourceView& application, const steps::Status& stored, const PodView* unwatched);
  // The usage to send with `wanted`, which is about to be written. Nothing if it should keep the one that it has.
  std::optional<steps::Usage> UsageFor(const ResourceView& application, const steps::Status& stored,
                                       const steps::Status& wanted);
  // That write has landed, so the counters rise.
  void OnStored(const ResourceView& application, const steps::Usage& usage);
  // A reconcile has nothing more to do for an application that has ended.
  void OnEnded(const ResourceView& application, const steps::Status& stored);

 private:
  struct Account {
    std::string uid;
    steps::Ledger ledger;
    absl::Time heard_at;  // The last time that the watch of its pods was known to work.
    bool is_led = false;  // This process has reconciled it.
    // What its pods had reserved by then, if status had no usage. On a CRD that prunes usage, an earlier process may
    // have put that into its counters.
    std::unique_ptr<const steps::Usage> inherited;
  };

  Account* Find(const ResourceView& application);
  Account& Open(const ResourceView& application);
  void Lead(Account& account, const ResourceView& application, const steps::Status& stored);
  void Close(const ResourceView& application);
  // Returns the usage that the application's status has.
  steps::Usage Follow(Account& account, const ResourceView& application) const;
  void Retire(Account& account, const ResourceView& application, const PodView& pod, absl::Time at) const;
  void Report(Account& account, const ResourceView& application, const steps::Usage& usage, bool is_kept) const;

  ResourcePtr ApplicationOf(const PodView& pod) const;
  bool IsPodOf(const ResourceView& application, const PodView& pod) const;
  std::vector<steps::MeteredPod> PodsOf(const ResourceView& application) const;
  bool HasLiveDriver(const ResourceView& application) const;

  const ApplicationContext& context_;
  steps::Prices prices_;
  absl::node_hash_map<std::string, Account> accounts_;  // By key.
};

}  // namespace spark_operator::controllers
