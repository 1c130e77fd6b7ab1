#include "operator/simulator/sizing.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "operator/apis/sizing.h"
#include "operator/apis/usage/history_map.h"
#include "operator/apis/usage/measurement_codec.h"
#include "operator/simulator/guarantees.h"
#include "steps/application/sizing/shrunken.h"

namespace spark_operator::simulator {
namespace {

constexpr const char* kSizingKey = "shared";
constexpr steps::Sizes kWrittenSizes = {{8192, 819}, {8192, 819}, 2, 1};

observers::Measurement LightUse() {
  const observers::MemoryPeaks peaks = {
      .heap = 400, .live_heap = 100, .execution = 20, .storage = 10, .pool = 4700, .jvm_resident = 600};
  return {.driver = peaks, .executor = peaks, .run_millis = 60'000, .task_millis = 90'000, .slot_millis = 100'000};
}

steps::SizingHistory StoredHistory(const World& world) {
  const ApiServer::StoredPtr map = world.Find(kube::kConfigMaps, apis::HistoryMapName(kSizingKey));
  return map ? apis::DecodeHistoryMap(map->object).value().history : steps::SizingHistory();
}

void CheckSizedLaunch(World& world, const Json& pod) {
  const std::optional<steps::Sizing> sizing = apis::SizingOfDriver(pod);
  if (!sizing) return;
  const steps::PodMemory& memory = sizing->launched().driver;
  if (memory.total() > kWrittenSizes.driver.total()) world.Violate(NameOf(pod), "it has more memory than is written");
  const Json& volume = FindItem(At(pod, "spec", "volumes"), "name", "spark-conf-volume-driver");
  const ApiServer::StoredPtr map = world.Find(kube::kConfigMaps, Text(At(volume, "configMap", "name")));
  if (map && !world.has_had_two_leaders && !map->text.contains(absl::StrCat("spark.driver.memory=", memory.heap, "m")))
    world.Violate(NameOf(pod), "its heap is of another size than its pod");
}

void CheckSizedStatus(World& world, const Json& before, const Json& after) {
  const steps::Status earlier = StatusOf(before);
  const steps::Status status = StatusOf(after);
  const steps::Sizing* sizing = steps::SizingOfAttempt(status);
  if (sizing == nullptr || world.was_restored) return;
  if (status.retries.written_size_attempt && !status.driver_uid.empty() && sizing->launched() != sizing->terms.written)
    world.Violate(NameOf(after), "it is shrunk again after a lack of memory");
  const bool has_run = steps::CurrentEnding(status) != nullptr && !status.driver_uid.empty();
  if (!has_run || status.phase() != steps::Phase::kTerminated || earlier.phase() == steps::Phase::kTerminated) return;
  const std::vector<steps::PastRun> runs = StoredHistory(world).runs;
  const bool is_kept = std::ranges::any_of(
      runs, [&](const steps::PastRun& run) { return run.uid == UidOf(after) && run.attempt == status.attempt.id; });
  if (!is_kept && sizing->problem.empty() && runs.size() < steps::kMaxPastRuns)
    world.Violate(NameOf(after), "its run is missing from the history");
}

void CheckHistoryWrite(World& world, const Json& before, const Json& after) {
  const std::string& earlier = Text(At(before, "data", "runs"));
  const std::string& runs = Text(At(after, "data", "runs"));
  const auto count = static_cast<size_t>(std::ranges::count(runs, '\n'));
  if (count != apis::DecodeHistoryMap(after).value().history.runs.size())
    world.Violate(NameOf(after), "a run counts twice");
  if (count != std::min<size_t>(std::ranges::count(earlier, '\n') + 1, steps::kMaxPastRuns))
    world.Violate(NameOf(after), "a run was lost from the history");
}

}  // namespace

void AskForSizing(Json& spec) {
  spec["sizing"] = {{"mode", "Auto"}, {"key", kSizingKey}};
  spec["sparkConf"]["spark.driver.memory"] = absl::StrCat(kWrittenSizes.driver.heap, "m");
  spec["sparkConf"]["spark.executor.memory"] = absl::StrCat(kWrittenSizes.executor.heap, "m");
  spec["sparkConf"]["spark.executor.instances"] = absl::StrCat(kWrittenSizes.executors);
}

Json HowSizedDriverEnds(World& world, int exit_code) {
  if (exit_code == 1 && world.time.OneIn(2)) return {{"reason", "OOMKilled"}};
  return {{"message", absl::StrCat("\nspark-operator-measured/1 ", Dump(apis::EncodeMeasurement(LightUse())), "\n")}};
}

void CheckSizing(World* world) {
  const steps::PastRun past = {.uid = "past",
                               .ended = world->time.now(),
                               .succeeded = true,
                               .written = kWrittenSizes,
                               .launched = kWrittenSizes,
                               .usage = {.measured = LightUse()}};
  world->Create(kube::kConfigMaps, apis::EncodeHistoryMap({kSizingKey, {{past}}}));
  world->server.AddListener([world](const ApiServer::Change& change, const Call& cause) {
    if (cause.by != Call::By::kOperator || !change.after) return;
    const Json& after = change.after->object;
    if (!change.before && change.collection.ends_with("/pods") && !cause.is_late) CheckSizedLaunch(*world, after);
    if (!change.before) return;
    if (change.collection.ends_with("/sparkapplications")) CheckSizedStatus(*world, change.before->object, after);
    if (NameOf(after) == apis::HistoryMapName(kSizingKey)) CheckHistoryWrite(*world, change.before->object, after);
  });
}

}  // namespace spark_operator::simulator
