#include "operator/apis/additions.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "operator/apis/conditions.h"
#include "operator/apis/usage/sizing_codec.h"
#include "operator/apis/usage/usage_codec.h"

namespace spark_operator::apis {
namespace {

constexpr const char* kPosition = "queuePosition";
constexpr const char* kQueue = "queue";
constexpr const char* kHeldExecutors = "heldExecutors";
constexpr const char* kFailures = "executorFailures";
constexpr const char* kDriverUid = "driverUid";
constexpr const char* kRetries = "retries";
constexpr const char* kFirstLaunch = "firstLaunchTime";
constexpr const char* kUsage = "usage";
constexpr const char* kSizing = "sizing";

int64_t Count(const Json& value) { return std::clamp<int64_t>(Integer(value).value_or(0), 0, INT32_MAX); }

// In countedIds, a negative number closes a range: [1, -4, 7] is 1 through 4, and 7. Format 1 has single ids alone, and
// a list of exactly this many has lost the lower ones.
constexpr size_t kFullListOfFormat1 = 500;

std::vector<steps::IdRange> DecodeCountedIds(const std::vector<Json>& numbers) {
  std::vector<steps::IdRange> ranges;
  for (const Json& each : numbers) {
    const int64_t number = std::clamp<int64_t>(Integer(each).value_or(0), -INT32_MAX, INT32_MAX);
    if (number >= 0 && (ranges.empty() || number > ranges.back().last)) ranges.push_back({number, number});
    if (number < 0 && !ranges.empty()) ranges.back().last = std::max(ranges.back().last, -number);
  }
  if (numbers.size() == kFullListOfFormat1 && ranges.size() == kFullListOfFormat1) ranges.front().first = 0;
  return ranges;
}

std::vector<int64_t> EncodeCountedIds(const std::vector<steps::IdRange>& ranges) {
  std::vector<int64_t> numbers;
  for (const auto& [first, last] : ranges) {
    numbers.push_back(first);
    if (last > first) numbers.push_back(-last);
  }
  if (numbers.size() == kFullListOfFormat1 && numbers.back() > 0) numbers.push_back(-numbers.back());
  return numbers;
}

Json EncodeRetries(const steps::Retries& retries) {
  Json json = {{"disruptions", retries.disruptions},
               {"driverMemoryRaises", retries.raises.driver},
               {"executorMemoryRaises", retries.raises.executors}};
  if (retries.written_size_attempt) json["writtenSizeAttemptId"] = *retries.written_size_attempt;
  if (retries.was_disrupted) json["disrupted"] = true;
  if (retries.full_heap != observers::FullHeap::kNone)
    json["fullHeap"] = retries.full_heap == observers::FullHeap::kDriver ? "driver" : "executor";
  if (retries.exit_code) json["exitCode"] = *retries.exit_code;
  return json;
}

constexpr std::pair<const char*, std::optional<int64_t> steps::QueueLimits::*> kLimitFields[] = {
    {"applications", &steps::QueueLimits::applications},
    {"millicores", &steps::QueueLimits::millicores},
    {"mebibytes", &steps::QueueLimits::mebibytes}};

Json EncodeQueue(const steps::QueueRecord& record) {
  Json json = {{"millicores", record.demand.millicores}, {"mebibytes", record.demand.mebibytes}};
  if (record.terms.own.any()) json["namespaceLimits"] = EncodeQueueLimits(record.terms.own);
  if (record.terms.cluster.any()) json["clusterLimits"] = EncodeQueueLimits(record.terms.cluster);
  if (record.terms.counts_all_executors) json["countsAllExecutors"] = true;
  return json;
}

steps::QueueRecord DecodeQueue(const Json& json) {
  steps::QueueRecord record = {
      .terms = {.counts_all_executors = IsTrue(At(json, "countsAllExecutors"))},
      .demand = {Integer(At(json, "millicores")).value_or(0), Integer(At(json, "mebibytes")).value_or(0)}};
  for (const auto& [key, field] : kLimitFields) {
    record.terms.own.*field = Integer(At(json, "namespaceLimits", key));
    record.terms.cluster.*field = Integer(At(json, "clusterLimits", key));
  }
  return record;
}

}  // namespace

Json EncodeQueueLimits(const steps::QueueLimits& limits) {
  Json json = Json::object();
  for (const auto& [key, field] : kLimitFields) {
    if (const std::optional<int64_t> limit = limits.*field) json[key] = *limit;
  }
  return json;
}

void DecodeAdditions(const Json& stored, steps::Status& status) {
  if (status.waiting && stored.contains(kPosition)) status.waiting->position = Count(At(stored, kPosition));
  if (At(stored, kQueue).is_object()) status.queue = DecodeQueue(At(stored, kQueue));
  status.held_executors = Count(At(stored, kHeldExecutors));
  const Json& failures = At(stored, kFailures);
  status.executor_failures = {Count(At(failures, "count")), Count(At(failures, "outOfMemory")),
                              DecodeExecutorFailure(stored), DecodeCountedIds(Items(At(failures, "countedIds")))};
  status.driver_uid = Text(At(stored, kDriverUid));
  const Json& retries = At(stored, kRetries);
  status.retries = {.disruptions = Count(At(retries, "disruptions")),
                    .raises = {Count(At(retries, "driverMemoryRaises")), Count(At(retries, "executorMemoryRaises"))},
                    .written_size_attempt = Integer(At(retries, "writtenSizeAttemptId")),
                    .was_disrupted = IsTrue(At(retries, "disrupted")),
                    .exit_code = Integer(At(retries, "exitCode"))};
  if (At(retries, "fullHeap") == "driver") status.retries.full_heap = observers::FullHeap::kDriver;
  if (At(retries, "fullHeap") == "executor") status.retries.full_heap = observers::FullHeap::kExecutor;
  status.first_launch = Timestamp(At(stored, kFirstLaunch));
  status.usage = DecodeUsage(At(stored, kUsage));
  status.sizing = DecodeSizing(At(stored, kSizing));
}

void EncodeAdditions(const steps::Status& status, Json& out) {
  for (const char* key :
       {kPosition, kQueue, kHeldExecutors, kFailures, kRetries, kFirstLaunch, kDriverUid, kUsage, kSizing})
    out.erase(key);
  if (!status.driver_uid.empty()) out[kDriverUid] = status.driver_uid;
  if (status.waiting && status.waiting->position > 0) out[kPosition] = status.waiting->position;
  if (status.queue) out[kQueue] = EncodeQueue(*status.queue);
  if (status.held_executors > 0) out[kHeldExecutors] = status.held_executors;
  if (const steps::ExecutorFailures& failures = status.executor_failures; failures.count > 0) {
    out[kFailures] = {{"count", failures.count},
                      {"outOfMemory", failures.out_of_memory},
                      {"lastReason", failures.last.reason.name()},
                      {"countedIds", EncodeCountedIds(failures.counted)}};
  }
  if (status.retries != steps::Retries()) out[kRetries] = EncodeRetries(status.retries);
  if (status.first_launch) out[kFirstLaunch] = FormatPreciseTimestamp(*status.first_launch);
  if (status.usage != steps::Usage()) out[kUsage] = EncodeUsage(status.usage);
  if (status.sizing) out[kSizing] = EncodeSizing(*status.sizing);
}

Json IfWorthWriting(Json wanted, const Json& stored) {
  Json patch = MergePatchBetween(stored, wanted);
  // Each of these first appears together with some other change. `retries` comes only with a spec that such a CRD
  // prunes too.
  for (const char* key : {kPosition, kQueue, kHeldExecutors, kFailures, kFirstLaunch, kDriverUid, kUsage}) {
    if (!stored.contains(key) && patch.is_object()) patch.erase(key);
  }
  return patch.empty() ? Json() : std::move(wanted);
}

}  // namespace spark_operator::apis
