#include "operator/kube/watch_set.h"

#include "operator/base/status.h"
#include "operator/kube/api_error.h"

namespace spark_operator::kube {
namespace {

// A stopped reflector lives until its request or pause is over.
Task<void> RunOwned(std::shared_ptr<Reflector> reflector) { co_await reflector->Run(); }

}  // namespace

constexpr std::string_view kNotListedYet = "not-listed-yet";

absl::Status NotListedYet() {
  absl::Status status = absl::UnavailableError("starting");
  status.SetPayload(kNotListedYet, absl::Cord());
  return status;
}

bool IsNotListedYet(const absl::Status& status) { return status.GetPayload(kNotListedYet).has_value(); }

WatchSet::WatchSet(const Executor& executor, Client* client, std::vector<Source> sources, std::function<void()> on_list)
    : executor_(executor), client_(client), sources_(std::move(sources)), on_list_(std::move(on_list)) {}

WatchSet::~WatchSet() {
  for (const auto& [ns, group] : groups_) Stop(group);
}

Namespaces WatchSet::Watch(const Namespaces& wanted) {
  Namespaces unknown;
  bool has_shrunk = false;
  for (const std::string& ns : watched()) {
    if (wanted.contains(ns)) continue;
    if (!ns.empty() && !groups_[ns].listed && !wanted.contains("")) unknown.insert(ns);
    Stop(groups_[ns]);
    groups_.erase(ns);
    has_shrunk = true;
  }
  for (const std::string& ns : wanted) {
    if (!groups_.contains(ns)) Start(ns);
  }
  if (has_shrunk) unknown.merge(Evict());
  return unknown;
}

Namespaces WatchSet::watched() const {
  Namespaces names;
  for (const auto& [ns, group] : groups_) names.insert(ns);
  return names;
}

Namespaces WatchSet::Evict() {
  Namespaces outside;
  for (const Source& source : sources_) {
    for (const ObjectPtr& object : source.store->cache().List("")) {
      if (!Covers(object->meta.ns)) outside.insert(object->meta.ns);
    }
  }
  for (const Source& source : sources_) {
    for (const std::string& ns : outside) source.store->cache().Replace(ns, {});
  }
  return outside;
}

void WatchSet::ListAgain() {
  for (const std::string& ns : watched()) Start(ns);
}

absl::Status WatchSet::Listed(std::string_view ns) const {
  const Group* group = Find(ns);
  if (group == nullptr) return absl::NotFoundError("the namespace is not watched");
  absl::Status refusal;
  for (size_t i = 0; i < sources_.size() && !group->listed; ++i) {
    const Reflector& reflector = *group->reflectors[i];
    if (reflector.synced()) continue;
    if (reflector.problem().ok()) return NotListedYet();
    if (HttpCode(reflector.problem()) != 403) return reflector.problem();
    if (sources_[i].if_forbidden == IfForbidden::kWait) refusal.Update(reflector.problem());
  }
  return refusal;
}

absl::Status WatchSet::Problem(std::string_view ns) const {
  const Group* group = Find(ns);
  for (size_t i = 0; group != nullptr && i < sources_.size(); ++i) {
    if (sources_[i].if_forbidden != IfForbidden::kGoOnWithout) RETURN_IF_ERROR(group->reflectors[i]->problem());
  }
  return absl::OkStatus();
}

absl::Status WatchSet::Liveness() const {
  for (const auto& [ns, group] : groups_) {
    for (const auto& reflector : group.reflectors) RETURN_IF_ERROR(reflector->Liveness());
  }
  return absl::OkStatus();
}

const WatchSet::Group* WatchSet::Find(std::string_view ns) const {
  const auto found = groups_.find(groups_.contains("") ? "" : ns);
  return found == groups_.end() ? nullptr : &found->second;
}

void WatchSet::Start(const std::string& ns) {
  Group& group = groups_[ns];
  Stop(std::exchange(group, {}));
  for (const auto& [store, if_forbidden] : sources_) {
    auto reflector = std::make_shared<Reflector>(client_, store->In(ns), store->decoder(), &store->cache(),
                                                 std::bind_front(&WatchSet::OnList, this, ns));
    if (if_forbidden == IfForbidden::kGoOnWithout) reflector->StopIfForbidden();
    group.reflectors.push_back(reflector);
    Spawn(executor_, RunOwned(std::move(reflector)));
  }
}

void WatchSet::Stop(const Group& group) {
  for (const auto& reflector : group.reflectors) reflector->Stop();
}

void WatchSet::OnList(const std::string& ns) {
  if (Group& group = groups_.at(ns); !group.listed && Listed(ns).ok()) {
    group.listed = true;
    for (const Source& source : sources_) source.store->cache().Replay(ns);
  }
  on_list_();
}

}  // namespace spark_operator::kube
