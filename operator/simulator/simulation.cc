#include "operator/simulator/simulation.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "operator/simulator/administrator.h"
#include "operator/simulator/nodes.h"
#include "operator/simulator/quota.h"
#include "operator/simulator/replicas.h"
#include "operator/simulator/settling.h"
#include "operator/simulator/site.h"
#include "operator/simulator/sizing.h"
#include "operator/simulator/usage.h"
#include "operator/simulator/users.h"
#include "operator/telemetry/log.h"

namespace spark_operator::simulator {
namespace {

constexpr size_t kShortTrace = 100;
constexpr int kStormSeconds = 60;
// By then the last delayed request has landed, the last silent watch is open again, and a standby leads.
constexpr absl::Duration kAftermath = absl::Seconds(130);
// A resource has several objects, each of which may be retried on its own.
constexpr int64_t kMostRequestsInAMinute = 120;

Installation DrawInstallation(uint64_t seed, Timeline& time) {
  return {.prunes = time.OneIn(3),
          .elects_leader = time.OneIn(6),
          .max_running = time.OneIn(2) ? 1 + static_cast<int>(time.Below(2)) : 0,
          .airflow_timeout_seconds = time.OneIn(2) ? 15 : 0,
          .max_cores = time.OneIn(3) ? 4 + static_cast<int>(time.Below(4)) : 0,
          .shares_watches = time.OneIn(4),
          .has_policies = seed % 5 == 4,
          .has_sizing = seed % 4 == 2};
}

class Simulation {
 public:
  explicit Simulation(World* world)
      : world_(*world),
        time_(world->time),
        guarantees_(world),
        nodes_(world),
        users_(world),
        administrator_(world),
        replicas_(world, &faults_) {
    if (world_.installation.prunes) PruneAsUpstream(world);
    if (world_.installation.max_cores > 0) CheckQuotaOfCores(world);
    if (world_.installation.has_sizing) CheckSizing(world);
    CheckUsage(world, &has_network_faults_);
  }

  void Run() {
    PlanStorm();
    time_.RunFor(absl::Seconds(kStormSeconds));
    faults_ = {};
    administrator_.CorrectAll();
    time_.RunFor(has_network_faults_ || world_.installation.elects_leader ? kAftermath : absl::Seconds(30));
    Await([this] { return WhatLagsWhileRunning(world_, guarantees_); });

    time_.Trace("fault: none any more, but for the policy");
    users_.StopNewWork();
    nodes_.LetAllJobsEnd();
    Await([this] { return WhatIsUnfinished(world_); });
    if (!world_.refused_resource.empty()) CheckBackoff();

    time_.Trace("fault: none any more");
    world_.refused_resource.clear();
    Await([this] {
      users_.ReleaseAll();
      return world_.lost_nodes.empty() ? WhatIsLeft(world_) : Violation{"node", "it stays lost"};
    });
    Await([this] { return administrator_.WhatIsLeft(); });
    CheckQuiet();
    if (!may_lose_lead_ && world_.lost_leads > 0) world_.Violate("lease", "the lead was lost for no reason");
  }

 private:
  void Sometime(std::function<void()> action, double latest = kStormSeconds) {
    time_.After(time_.Between(0, latest), std::move(action));
  }

  // Each sort of fault is in some seeds only, since one that is always on hides what the others would find.
  void PlanStorm() {
    const auto rate = [this] { return time_.OneIn(3) ? 8 << time_.Below(4) : 0; };
    faults_ = {.crash = rate(), .loss = rate(), .delay = rate(), .stale_watch = rate()};
    has_network_faults_ = faults_.loss > 0 || faults_.delay > 0 || faults_.stale_watch > 0;
    may_lose_lead_ = has_network_faults_;
    const int64_t resources = 1 + time_.Below(3);
    for (int64_t i = 0; i < resources; ++i) Sometime([this] { users_.AddResource(); }, time_.OneIn(2) ? 2 : 20);
    for (int64_t i = time_.Below(6); i > 0; --i) Sometime([this] { users_.Meddle(); }, 40);
    for (int64_t i = world_.installation.has_policies ? time_.Below(8) : 0; i > 0; --i)
      Sometime([this] { administrator_.Edit(); }, 30);
    if (time_.OneIn(3)) Sometime([this] { replicas_.Crash(); });
    if (time_.OneIn(3)) Sometime([this] { replicas_.StepClock(); });
    if (time_.OneIn(6)) {
      may_lose_lead_ = has_network_faults_ = true;
      Sometime([this] { replicas_.Freeze(); });
    }
    if (time_.OneIn(16)) Sometime([this] { replicas_.Overlap(); }, 20);
    if (time_.OneIn(5)) Sometime([this] { nodes_.LoseOne(); }, 25);
    if (time_.OneIn(6)) Sometime([this] { BackUpAndRestore(&world_); }, 30);
    if (time_.OneIn(4)) {
      const std::string resource = absl::StrCat("r", 1 + time_.Below(resources));
      Sometime([this, resource] { AddPolicyAgainst(&world_, resource); }, time_.OneIn(2) ? 0 : 20);
    }
  }

  void Await(const std::function<std::optional<Violation>()>& what_lacks) {
    const absl::Time deadline = time_.now() + absl::Minutes(20);
    while (!world_.violation) {
      const std::optional<Violation> lack = what_lacks();
      if (!lack) return;
      if (time_.now() > deadline) return world_.Violate(lack->subject, lack->what);
      time_.RunFor(absl::Seconds(15));
    }
  }

  void CheckBackoff() {
    const size_t before = world_.operator_requests.size();
    time_.RunFor(absl::Minutes(1));
    std::map<std::string, int64_t> counts;
    for (size_t i = before; i < world_.operator_requests.size(); ++i) {
      const std::string& name = world_.operator_requests[i];
      if (++counts[name] > kMostRequestsInAMinute) world_.Violate(name, "requests are made in a hot loop");
    }
  }

  // Neither this process nor a new one has anything to ask.
  void CheckQuiet() {
    if (world_.violation) return;
    time_.RunFor(absl::Seconds(45));  // The longest back-off.
    Await([this] { return WhatIsLeft(world_); });
    const size_t before = world_.operator_requests.size();
    time_.RunFor(absl::Seconds(45));
    // A new process may come upon executors that an unlabelled driver has hidden.
    const bool hides_executors = std::ranges::any_of(world_.All(kube::kPods), [](const ApiServer::StoredPtr& pod) {
      return IsDriver(pod->object) && IsUnlabelled(pod->object);
    });
    if (world_.operator_requests.size() == before && !hides_executors && time_.OneIn(2)) {
      replicas_.Restart();
      time_.RunFor(absl::Seconds(world_.installation.elects_leader ? 70 : 5));
    }
    if (world_.operator_requests.size() > before)
      world_.Violate(world_.operator_requests[before], "a settled resource causes requests");
  }

  World& world_;
  Timeline& time_;
  NetworkFaults faults_;
  bool has_network_faults_ = false;
  bool may_lose_lead_ = false;
  Guarantees guarantees_;
  Nodes nodes_;
  Users users_;
  Administrator administrator_;
  Replicas replicas_;
};

}  // namespace

Result Simulate(uint64_t seed, size_t trace_lines) {
  ConfigureLog(LogLevel::kError, LogFormat::kText);
  World world(seed);
  const Installation& installation = world.installation = DrawInstallation(seed, world.time);
  Simulation(&world).Run();
  Result result = {.requests = world.operator_requests.size(), .digest = world.time.TraceDigest()};
  if (world.violation) {
    result.violation = world.violation->what;
    result.trace = absl::StrCat(
        "           ", installation.prunes ? "upstream's" : "our", " CRDs, ",
        installation.elects_leader ? "two replicas" : "one replica", ", maxRunning ", installation.max_running,
        ", maxCpu ", installation.max_cores, installation.has_policies ? ", SparkPolicies" : "",
        installation.has_sizing ? ", sizing" : "", installation.shares_watches ? ", shared watches\n" : "\n",
        world.time.TraceAbout(trace_lines > kShortTrace ? "" : world.violation->subject, trace_lines));
  }
  return result;
}

}  // namespace spark_operator::simulator
