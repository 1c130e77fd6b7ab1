#include "operator/simulator/usage.h"

#include <algorithm>
#include <memory>

#include "absl/strings/str_cat.h"
#include "operator/simulator/guarantees.h"
#include "operator/spark/demand.h"

namespace spark_operator::simulator {
namespace {

// For each end of each pod: timestamps have whole seconds, and so has the Date header.
constexpr absl::Duration kEachEndWithin = absl::Milliseconds(1500);
// A silent watch shows a pod as live until it is replaced, and a delayed reply until it arrives.
constexpr absl::Duration kLongestLag = absl::Seconds(180);

class UsageCheck {
 public:
  UsageCheck(World* world, const bool* may_lag) : world_(*world), may_lag_(*may_lag) {}

  void OnChange(const ApiServer::Change& change, const Call& cause) {
    if (change.collection.ends_with("/pods")) OnPod(change);
    if (change.collection.ends_with("/sparkapplications") && cause.by == Call::By::kOperator &&
        cause.target.subresource == "status" && change.after)
      OnStatus(change.before->object, change.after->object);
  }

 private:
  struct Pod {
    std::string application_name;
    std::string owner_uid;  // An executor's driver, or a driver's application.
    double cores = 0;
    absl::Time bound = absl::InfiniteFuture();
    absl::Time ended = absl::InfiniteFuture();
  };

  void OnPod(const ApiServer::Change& change) {
    const Json& object = (change.after ? change.after : change.before)->object;
    Pod& pod = pods_[UidOf(object)];
    for (const char* label : {"spark.operator/spark-app-name", "sparkoperator.k8s.io/app-name"}) {
      if (!LabelOf(object, label).empty()) pod.application_name = LabelOf(object, label);
    }
    const Json& owner =
        IsDriver(object) ? ApplicationOwning(object) : kube::OwnerOfKind(At(object, "metadata"), "v1", "Pod");
    if (!owner.is_null()) pod.owner_uid = Text(At(owner, "uid"));
    const absl::Time now = world_.time.now();
    if (At(object, "spec").contains("nodeName") && pod.bound > now) {
      pod.bound = now;
      pod.cores = spark::DemandOfPods(At(object, "spec"), 1).requests["cpu"];
    }
    if (!change.after || !IsLive(object)) pod.ended = std::min(pod.ended, now);
  }

  bool BelongsTo(const Pod& pod, const Json& application) const {
    const auto driver = pods_.find(pod.owner_uid);
    return (driver != pods_.end() ? driver->second.owner_uid : pod.owner_uid) == UidOf(application);
  }

  void OnStatus(const Json& before, const Json& after) {
    const steps::Usage was = StatusOf(before).usage;
    const steps::Status status = StatusOf(after);
    const steps::Usage& is = status.usage;
    const auto falls = [](const steps::Reservation& from, const steps::Reservation& to) {
      return to.core_seconds < from.core_seconds || to.gib_seconds < from.gib_seconds;
    };
    if (falls(was.total, is.total) || falls(was.executors, is.executors) || falls(is.executors, is.total) ||
        is.most_executors < was.most_executors || is.cost < was.cost || is.counted_until < was.counted_until ||
        (was.has_gap && !is.has_gap))
      world_.Violate(NameOf(after), "usage has fallen");
    if (is == was) return;

    const absl::Time now = world_.time.now();
    const auto core_seconds = [](const Pod& pod, absl::Time from, absl::Time to) {
      return to > from ? pod.cores * absl::ToDoubleSeconds(to - from) : 0;
    };
    double most = 0;
    double least = 0;
    for (const auto& [uid, pod] : pods_) {
      const bool belongs = BelongsTo(pod, after);
      // A restored status has the usage of the original's pods.
      if (!belongs && (!world_.was_restored || pod.application_name != NameOf(after))) continue;
      const absl::Time seen_ended = pod.ended + (may_lag_ ? kLongestLag : absl::ZeroDuration());
      most += core_seconds(pod, pod.bound - kEachEndWithin, std::min(seen_ended, now) + kEachEndWithin);
      least += core_seconds(pod, pod.bound + kEachEndWithin, std::min(pod.ended, now) - kEachEndWithin);
    }
    const double counted = is.total.core_seconds;
    if (counted > most)
      world_.Violate(NameOf(after), absl::StrCat("more is counted than was reserved: ", counted, " > ", most));
    // The site's policy may take pods from the watch, and executors that outlive a final status are not counted.
    const bool is_complete = !is.has_gap && !may_lag_ && !world_.was_restored && !world_.has_had_two_leaders &&
                             ResourceOf(NameOf(after)) != world_.refused_resource;
    if (StatusOf(before).phase() == steps::Phase::kTerminated || !is_complete) excused_.insert(UidOf(after));
    if (counted < least && !excused_.contains(UidOf(after)))
      world_.Violate(NameOf(after), absl::StrCat("less is counted than was reserved: ", counted, " < ", least));
  }

  World& world_;
  const bool& may_lag_;
  std::map<std::string, Pod> pods_;  // By uid.
  std::set<std::string> excused_;    // The uids of the applications whose usage may be short.
};

}  // namespace

void CheckUsage(World* world, const bool* may_lag) {
  world->server.AddListener(std::bind_front(&UsageCheck::OnChange, std::make_shared<UsageCheck>(world, may_lag)));
}

}  // namespace spark_operator::simulator
