#include "operator/simulator/replicas.h"

#include "absl/strings/str_cat.h"
#include "operator/runtime/runtime.h"

namespace spark_operator::simulator {
namespace {

constexpr size_t kSlots = 2;

config::Config ConfigOf(const Installation& installation) {
  std::vector<std::string> settings = {
      "apis=apache,kubeflow",
      absl::StrCat("watchedNamespaces=", kNamespace, installation.shares_watches ? ",unused" : ""),
      absl::StrCat("namespace=", kNamespace),
      "driverPodDisruptionBudget.enabled=true",
      "reconciler.sidecarGraceSeconds=5",
      "prices.coreHour=0.04",
      "kubeflow.driverStartTimeoutSeconds=100",
      absl::StrCat("kubeflow.airflow.startupTimeoutSeconds=", installation.airflow_timeout_seconds)};
  if (installation.max_running > 0) settings.push_back(absl::StrCat("queue.maxRunning=", installation.max_running));
  if (const int cores = installation.max_cores; cores > 0) {
    settings.push_back(absl::StrCat(cores % 2 == 0 ? "queue.maxCpu=" : "queue.cluster.maxCpu=", cores));
    settings.emplace_back("queue.countAllExecutors=true");
  }
  if (installation.has_policies) settings.emplace_back("policies.enabled=true");
  // Upstream's CRD has no state Suspended.
  if (!installation.prunes && installation.max_running != 1) settings.emplace_back("apache.suspendStopsAttempt=true");
  // With the usual periods, renewals would be most of a simulation's work.
  if (installation.elects_leader) {
    settings.insert(settings.end(), {"leaderElection.enabled=true", "leaderElection.leaseDurationSeconds=45",
                                     "leaderElection.renewDeadlineSeconds=40", "leaderElection.retryPeriodSeconds=15"});
  }
  for (std::string& setting : settings) setting.insert(0, config::kKeyPrefix);
  return config::LoadConfig("", settings).value();
}

absl::Duration AnyClockError(Timeline& time) {
  constexpr int kSeconds[] = {40, 360, 86'400};
  return absl::Seconds(kSeconds[time.Below(3)]) * (time.OneIn(2) ? 1 : -1);
}

Task<void> RunUntilExit(runtime::Runtime* runtime, std::function<void()> on_exit) {
  co_await runtime->Run();
  on_exit();
}

}  // namespace

struct Replicas::Process {
  ~Process() { loop.Shutdown(); }

  EventLoop loop;
  std::shared_ptr<Machine> machine = std::make_shared<Machine>();
  std::optional<Network> network;
  std::optional<Network> lease_network;
  std::optional<kube::Client> client;
  std::optional<kube::Client> lease_client;
  std::optional<runtime::Runtime> runtime;
  bool is_dying = false;
};

Replicas::Replicas(World* world, const NetworkFaults* faults)
    : world_(*world),
      faults_(*faults),
      config_(ConfigOf(world->installation)),
      wanted_(world->installation.elects_leader ? 2 : 1),
      clock_errors_(kSlots),
      processes_(kSlots) {
  for (absl::Duration& error : clock_errors_) {
    if (world_.time.OneIn(4)) error = AnyClockError(world_.time);
  }
  Restart();
}

Replicas::~Replicas() = default;

void Replicas::Restart() {
  for (size_t slot = 0; slot < kSlots; ++slot) {
    processes_[slot].reset();
    if (slot < wanted_) Start(slot, absl::Milliseconds(100));
  }
}

void Replicas::Start(size_t slot, absl::Duration delay) {
  Process* process = (processes_[slot] = std::make_unique<Process>()).get();
  *process->machine = {.run_ready_work = [process] { process->loop.Poll(); }, .clock_error = clock_errors_[slot]};
  world_.time.On(process->machine, delay, [this, slot, process] {
    const Executor executor = process->loop.executor();
    const auto die = [this, slot, process] {
      process->is_dying = true;
      world_.time.After(absl::ZeroDuration(), [this, slot] {
        if (processes_[slot] && processes_[slot]->is_dying) Kill(slot);
      });
    };
    const auto may_write = [process] { return !process->is_dying && process->runtime->MayWrite(); };
    process->network.emplace(&world_, &faults_, Network::Ends{executor, process->machine, may_write, die});
    process->lease_network.emplace(&world_, &faults_, Network::Ends{executor, process->machine, nullptr, die});
    const kube::ClientOptions options = {.max_namespaces_watched_apart = 1};
    kube::Client* client = &process->client.emplace(&*process->network, options);
    kube::Client* lease =
        &process->lease_client.emplace(&*process->lease_network, kube::ClientOptions{.timeout = absl::Seconds(10)});
    process->runtime.emplace(executor, runtime::Runtime::Clients{client, client, lease}, config_);
    Spawn(executor, RunUntilExit(&*process->runtime, [this, die] {
            world_.time.Trace("fault: a replica has lost the lead");
            ++world_.lost_leads;
            die();
          }));
  });
}

void Replicas::Kill(size_t slot) {
  processes_[slot].reset();
  if (slot < wanted_) Start(slot, world_.time.Between(0.1, world_.time.OneIn(4) ? 30 : 2));
}

void Replicas::Crash() {
  world_.time.Trace("fault: crash");
  Kill(world_.time.Below(static_cast<int64_t>(wanted_)));
}

void Replicas::Freeze() {
  const absl::Duration duration = world_.time.Between(5, 70);
  world_.time.Trace("fault: frozen for " + absl::FormatDuration(duration));
  processes_[world_.time.Below(static_cast<int64_t>(wanted_))]->machine->frozen_until = world_.time.now() + duration;
}

void Replicas::StepClock() {
  const auto slot = world_.time.Below(static_cast<int64_t>(wanted_));
  processes_[slot]->machine->clock_error = clock_errors_[slot] += AnyClockError(world_.time);
  world_.time.Trace("fault: a clock is now off by " + absl::FormatDuration(clock_errors_[slot]));
}

void Replicas::Overlap() {
  if (wanted_ > 1 || processes_[1]) return;
  world_.time.Trace("fault: two leaders");
  world_.has_had_two_leaders = true;
  Start(1, absl::ZeroDuration());
  world_.time.After(world_.time.Between(2, 30), [this] { processes_[1].reset(); });
}

}  // namespace spark_operator::simulator
