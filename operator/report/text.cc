#include "operator/report/text.h"

#include "absl/strings/str_cat.h"
#include "operator/report/terminal.h"

namespace spark_operator::report {
namespace {

// Succeeded, the kind of failure, Deleted, or empty while there is no outcome.
std::string OutcomeText(const Run& run) {
  if (run.outcome == Outcome::kDeleted) return "Deleted";
  return run.ending ? std::string(steps::NameOf(*run.ending)) : "";
}

std::string CountOrBlank(int64_t count) { return count > 0 ? absl::StrCat(count) : ""; }

std::string DriverText(const Pod& pod) {
  return absl::StrCat(pod.name, " (", pod.phase, pod.node.empty() ? "" : " on ", pod.node, ")");
}

// The first row is the heading.
std::string Section(std::string_view title, const std::vector<Row>& rows) {
  return absl::StrCat("\n", title, ":", rows.size() > 1 ? "\n" + Table(rows, "  ") : " none\n");
}

std::vector<Row> SummaryRows(const Run& run) {
  std::vector<Row> rows = {
      {"Name:", run.name},
      {"Namespace:", run.ns},
      {"API:", run.api_version},
      {"State:", run.state},
      {"Outcome:", OutcomeText(run)},
      {"Attempts:", absl::StrCat(run.attempts)},
      {"Diagnosis:", run.has_status ? CauseText(run.diagnosis) : "No operator has looked at it yet."},
      {"Driver:", run.driver ? DriverText(*run.driver) : ""},
      {"Failed executors:", CountOrBlank(run.failed_executors)},
      {"Last of them:", CauseText(run.last_executor_failure)}};
  std::erase_if(rows, [](const Row& row) { return row.back().empty(); });
  return rows;
}

std::vector<Row> TimelineRows(const Run& run) {
  std::vector<Row> rows = {{"TIME", "ATTEMPT", "STATE", "DETAIL"}};
  for (const apis::Transition& each : run.timeline) {
    rows.push_back(
        {each.at ? FormatTimestamp(*each.at) : "", absl::StrCat(each.attempt), each.state, CauseText(each.cause)});
  }
  return rows;
}

std::vector<Row> ExecutorRows(const Run& run) {
  std::vector<Row> rows = {{"ID", "POD", "STATE", "NODE", "DETAIL"}};
  for (const Pod& pod : run.executors)
    rows.push_back({pod.executor_id, pod.name, pod.phase, pod.node, pod.problem ? CauseText(*pod.problem) : ""});
  for (const auto& [name, state] : run.gone_executors) rows.push_back({"", name, state, "", "The pod is gone."});
  return rows;
}

std::vector<Row> EventRows(const Run& run, absl::Time now) {
  std::vector<Row> rows = {{"AGE", "TYPE", "REASON", "MESSAGE"}};
  for (const kube::Event& event : run.events) {
    rows.push_back({absl::StrCat(Age(now - event.at), event.count > 1 ? absl::StrCat(" (x", event.count, ")") : ""),
                    event.type, event.reason, event.message});
  }
  return rows;
}

}  // namespace

std::string CauseText(const steps::Cause& cause) {
  return absl::StrCat(cause.reason, cause.reason.empty() || cause.message.empty() ? "" : ": ", cause.message);
}

std::string ListText(std::span<const Run> runs, const ListStyle& style, absl::Time now) {
  std::vector<Row> rows = {
      {"NAMESPACE", "NAME", "API", "STATE", "OUTCOME", "REASON", "POSITION", "ATTEMPTS", "AGE", "MESSAGE"}};
  for (const Run& run : runs) {
    rows.push_back({run.ns, run.name, run.group, run.state, OutcomeText(run), std::string(run.diagnosis.reason.name()),
                    CountOrBlank(run.waiting ? run.waiting->position : 0), absl::StrCat(run.attempts),
                    Age(now - run.created), run.diagnosis.message});
  }
  for (Row& row : rows) {
    if (!style.wide) row.pop_back();
    if (!style.with_namespace) row.erase(row.begin());
  }
  return Table(rows);
}

std::string StatusText(const Run& run, absl::Time now) {
  return absl::StrCat(Table(SummaryRows(run)), Section("Timeline", TimelineRows(run)),
                      Section("Executors", ExecutorRows(run)), Section("Events", EventRows(run, now)));
}

}  // namespace spark_operator::report
