#include "operator/report/text.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "observers/diagnosis.h"
#include "observers/driver_start.h"
#include "operator/apis/conditions.h"
#include "operator/pods/pod_reader.h"
#include "operator/report/terminal.h"

namespace spark_operator::cli {
namespace {

absl::Time Created(const Json& object) {
  return Timestamp(At(object, "metadata", "creationTimestamp")).value_or(absl::UnixEpoch());
}

const std::string& Label(const Json& pod, std::string_view key) { return Text(At(pod, "metadata", "labels", key)); }

std::string PhaseOf(const Json& pod) {
  return At(pod, "metadata").contains("deletionTimestamp") ? "Terminating" : Text(At(pod, "status", "phase"));
}

std::string Section(std::string_view title, const std::vector<Row>& rows) {
  return absl::StrCat("\n", title, ":", rows.size() > 1 ? "\n" + Table(rows, "  ") : " none\n");
}

std::vector<Row> Facts(const Job& job, const Json& driver) {
  const steps::ExecutorFailures& failures = job.status.executor_failures;
  const std::string& node = Text(At(driver, "spec", "nodeName"));
  std::vector<Row> rows = {
      {"Name:", job.meta.name},
      {"Namespace:", job.meta.ns},
      {"API:", Text(At(job.object, "apiVersion"))},
      {"State:", job.State()},
      {"Outcome:", job.Outcome()},
      {"Attempts:", absl::StrCat(job.status.attempt.id + 1)},
      {"Diagnosis:", job.status.history.empty() ? "No operator has looked at it yet." : InWords(job.Diagnosis())},
      {"Driver:", driver.is_null() ? ""
                                   : absl::StrCat(Text(At(driver, "metadata", "name")), " (", PhaseOf(driver),
                                                  node.empty() ? "" : " on ", node, ")")},
      {"Failed executors:", failures.count > 0 ? absl::StrCat(failures.count) : ""},
      {"Last of them:", InWords(failures.last)}};
  std::erase_if(rows, [](const Row& row) { return row.back().empty(); });
  return rows;
}

std::vector<Row> TimelineRows(const Job& job) {
  std::vector<Row> rows = {{"TIME", "ATTEMPT", "STATE", "DETAIL"}};
  for (const Moment& moment : job.Timeline()) {
    rows.push_back({moment.at ? FormatTimestamp(*moment.at) : "", absl::StrCat(moment.attempt), moment.state,
                    InWords(moment.cause)});
  }
  return rows;
}

std::vector<Row> ExecutorRows(const Job& job, const std::vector<Json>& executors) {
  std::vector<Row> rows = {{"ID", "POD", "STATE", "NODE", "DETAIL"}};
  StringMap gone = TextMap(At(job.object, "status", "executorState"));
  for (const Json& object : executors) {
    const observers::Pod pod = controllers::ReadPod(kube::ReadMeta(object), object, nullptr);
    const auto trouble = observers::ExecutorFailure(pod).or_else([&] { return observers::Obstacle(pod, "The pod"); });
    rows.push_back(
        {Label(object, "spark-exec-id"), pod.name, PhaseOf(object), pod.node, trouble ? InWords(*trouble) : ""});
    gone.erase(pod.name);
  }
  for (const auto& [name, state] : gone) rows.push_back({"", name, state, "", "The pod is gone."});
  return rows;
}

}  // namespace

std::string ListReport(std::span<const Job> jobs, const ListStyle& style, absl::Time now) {
  std::vector<Row> rows = {
      {"NAMESPACE", "NAME", "API", "STATE", "OUTCOME", "REASON", "POSITION", "ATTEMPTS", "AGE", "MESSAGE"}};
  for (const Job& job : jobs) {
    const steps::Cause diagnosis = job.Diagnosis();
    const int64_t position = job.status.waiting ? job.status.waiting->position : 0;
    rows.push_back({job.meta.ns, job.meta.name, std::string(job.api->name), job.State(), job.Outcome(),
                    diagnosis.reason, position > 0 ? absl::StrCat(position) : "",
                    absl::StrCat(job.status.attempt.id + 1), Age(now - Created(job.object)), diagnosis.message});
  }
  for (Row& row : rows) {
    if (!style.wide) row.pop_back();
    if (!style.with_namespace) row.erase(row.begin());
  }
  return Table(rows);
}

JobPods SortPods(const Job& job, std::vector<Json> pods) {
  JobPods sorted;
  // Ids are numbers, so a longer one is a later one.
  std::ranges::sort(pods, {}, [](const Json& pod) {
    const std::string_view id = Label(pod, "spark-exec-id");
    return std::tuple(id.size(), id, Created(pod));
  });
  for (const Json& pod : pods) {
    if (Label(pod, "spark-role") != "executor" && kube::IsOwnedBy(pod, job.meta.uid)) sorted.driver = pod;
  }
  for (Json& pod : pods) {
    const bool is_its =
        kube::IsOwnedBy(pod, sorted.driver.is_null() ? job.meta.uid : Text(At(sorted.driver, "metadata", "uid")));
    if (Label(pod, "spark-role") == "executor" && is_its) sorted.executors.push_back(std::move(pod));
  }
  return sorted;
}

std::string StatusReport(const Job& job, const JobPods& pods, std::span<const kube::Event> events, absl::Time now) {
  std::vector<Row> event_rows = {{"AGE", "TYPE", "REASON", "MESSAGE"}};
  for (const kube::Event& event : events) {
    event_rows.push_back(
        {absl::StrCat(Age(now - event.at), event.count > 1 ? absl::StrCat(" (x", event.count, ")") : ""), event.type,
         event.reason, event.message});
  }
  return absl::StrCat(Table(Facts(job, pods.driver)), Section("Timeline", TimelineRows(job)),
                      Section("Executors", ExecutorRows(job, pods.executors)), Section("Events", event_rows));
}

}  // namespace spark_operator::cli
