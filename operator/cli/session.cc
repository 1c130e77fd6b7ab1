#include "operator/cli/session.h"

#include <algorithm>
#include <iostream>

#include "absl/strings/str_join.h"
#include "operator/base/status.h"
#include "operator/base/yaml.h"
#include "operator/cli/setup.h"
#include "operator/report/terminal.h"

namespace spark_operator::cli {
namespace {

Task<void> Keep(Task<absl::Status> work, absl::Status* result) { *result = co_await std::move(work); }

}  // namespace

absl::Status InSession(const Arguments& arguments, const std::function<Task<absl::Status>(Session*)>& work) {
  ASSIGN_OR_RETURN(const std::span<const Api> apis, ChosenApis(arguments));
  RETURN_IF_ERROR(CheckNamespace(arguments));
  ConfigureLog(LogLevel::kError, LogFormat::kText);
  EventLoop loop;
  ASSIGN_OR_RETURN(const Cluster cluster, FindCluster(arguments, loop.executor(), {}));
  kube::Client client(cluster.transport.get(), {});
  Session session = {arguments, cluster.transport.get(), &client, ChosenNamespace(arguments, cluster), apis};
  absl::Status result;
  loop.Run(Keep(work(&session), &result));
  return result;
}

absl::StatusOr<std::span<const Api>> ChosenApis(const Arguments& arguments) {
  if (!arguments.Has("--api")) return Apis();
  const auto found = std::ranges::find(Apis(), arguments.Last("--api"), &Api::name);
  if (found == Apis().end())
    return Invalid("--api is \"", arguments.Last("--api"), "\", but must be apache or kubeflow");
  return std::span(found, 1);
}

absl::Status CheckFormat(const Arguments& arguments, const std::vector<std::string>& formats) {
  if (!arguments.Has("--output") || std::ranges::contains(formats, arguments.Last("--output"))) return absl::OkStatus();
  return Invalid("--output is \"", arguments.Last("--output"), "\", but must be one of ", absl::StrJoin(formats, ", "));
}

absl::Status CheckOneName(const Arguments& arguments) {
  return arguments.operands().size() == 1 ? absl::OkStatus() : Invalid("give one NAME");
}

absl::Status PrintJobs(std::span<const Job> jobs, std::string_view format, bool as_list) {
  std::string names;
  Json items = Json::array();
  for (const Job& job : jobs) {
    absl::StrAppend(&names, job.FullName(), "\n");
    items.push_back(job.object);
    items.back()["metadata"].erase("managedFields");
  }
  if (format == "name") return Print(names);
  const Json whole = as_list ? Json{{"apiVersion", "v1"}, {"kind", "List"}, {"items", items}} : items.front();
  return Print(format == "json" ? Indented(whole) : WriteYaml(whole));
}

void Remark(std::string_view text) { std::cerr << OnOneLine(text) << "\n"; }

}  // namespace spark_operator::cli
