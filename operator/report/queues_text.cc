// The admission queues as tables and as JSON.

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "operator/apis/additions.h"
#include "operator/report/queues.h"
#include "operator/report/terminal.h"

namespace spark_operator::report {
namespace {

const char* StandingName(QueueMember::Standing standing) {
  constexpr const char* kNames[] = {"Running", "Ending", "Admitted", "Waiting", "TooLarge"};
  return kNames[static_cast<size_t>(standing)];
}

std::string NumberText(int64_t number) { return absl::StrCat(number); }

std::string UnlessZero(int64_t amount, std::string (*text)(int64_t) = NumberText) {
  return amount == 0 ? "" : text(amount);
}

std::string WaitText(std::optional<absl::Time> since, absl::Time now) { return since ? Age(now - *since) : ""; }

// `use` is null if it is not known.
Row UseRow(const std::string& name, const QueueUse* use, const steps::QueueLimits& limits, absl::Time now) {
  const QueueUse known = use != nullptr ? *use : QueueUse();
  const auto of_limit = [&](int64_t used, std::optional<int64_t> limit, std::string (*text)(int64_t)) {
    if (!limit) return use != nullptr ? text(used) : "";
    return absl::StrCat(use != nullptr ? text(used) : "?", "/", text(*limit));
  };
  return {name,
          of_limit(known.running, limits.applications, NumberText),
          of_limit(known.room.millicores, limits.millicores, steps::CpuText),
          of_limit(known.room.mebibytes, limits.mebibytes, steps::MemoryText),
          of_limit(known.held_executors, std::nullopt, NumberText),
          of_limit(known.waiting, std::nullopt, NumberText),
          WaitText(known.waits_since, now)};
}

Json MemberJson(const QueueMember& member) {
  Json json = {{"name", member.name},
               {"api", member.group},
               {"standing", StandingName(member.standing)},
               {"priority", member.priority},
               {"millicores", member.demand.millicores},
               {"mebibytes", member.demand.mebibytes},
               {"executors", member.executors},
               {"heldExecutors", member.held_executors}};
  if (member.position > 0) json["position"] = member.position;
  if (member.waits_since) json["waitsSince"] = FormatTimestamp(*member.waits_since);
  return json;
}

}  // namespace

std::string QueuesText(const std::vector<Queue>& queues, bool has_all_namespaces, absl::Time now) {
  std::vector<Row> summary = {{"QUEUE", "RUNNING", "CPU", "MEMORY", "HELD", "WAITING", "LONGEST WAIT"}};
  std::vector<Row> members = {
      {"NAMESPACE", "NAME", "STANDING", "POSITION", "PRIORITY", "CPU", "MEMORY", "EXECUTORS", "HELD", "WAITED"}};
  QueueUse all;
  steps::QueueLimits cluster;
  for (const Queue& queue : queues) {
    const steps::QueueTerms terms = queue.terms.value_or(steps::QueueTerms());
    if (terms.cluster.any()) cluster = terms.cluster;
    summary.push_back(UseRow(queue.ns, &queue.use, terms.own, now));
    for (const QueueMember& each : queue.members) {
      all.Add(each);
      members.push_back({queue.ns, each.name, StandingName(each.standing), UnlessZero(each.position),
                         UnlessZero(each.priority), UnlessZero(each.demand.millicores, steps::CpuText),
                         UnlessZero(each.demand.mebibytes, steps::MemoryText), UnlessZero(each.executors),
                         UnlessZero(each.held_executors), WaitText(each.waits_since, now)});
    }
  }
  if (cluster.any()) summary.push_back(UseRow("(cluster)", has_all_namespaces ? &all : nullptr, cluster, now));
  if (!has_all_namespaces) {
    for (Row& row : members) row.erase(row.begin());
  }
  return absl::StrCat(Table(summary), "\n", Table(members));
}

Json QueuesJson(const std::vector<Queue>& queues) {
  Json list = Json::array();
  for (const Queue& queue : queues) {
    Json json = {{"namespace", queue.ns},
                 {"running", queue.use.running},
                 {"waiting", queue.use.waiting},
                 {"heldExecutors", queue.use.held_executors},
                 {"millicores", queue.use.room.millicores},
                 {"mebibytes", queue.use.room.mebibytes}};
    if (queue.terms) {
      json["namespaceLimits"] = apis::EncodeQueueLimits(queue.terms->own);
      json["clusterLimits"] = apis::EncodeQueueLimits(queue.terms->cluster);
    }
    for (const QueueMember& member : queue.members) json["applications"].push_back(MemberJson(member));
    list.push_back(std::move(json));
  }
  return {{"queues", std::move(list)}};
}

}  // namespace spark_operator::report
