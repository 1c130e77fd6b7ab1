// list: prints a table of applications, schedules, Connect servers and clusters, and with -w each change to them.

#include <boost/asio/this_coro.hpp>

#include "operator/async/host.h"
#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/flags.h"
#include "operator/cli/follow.h"
#include "operator/cli/output.h"
#include "operator/kube/api_error.h"
#include "operator/report/text.h"

namespace spark_operator::cli {
namespace {

report::ListStyle StyleOf(const Session& session) {
  return {.with_namespace = session.ns.empty(), .wide = session.arguments.Last("--output") == "wide"};
}

// What the watches of `list -w` share.
struct LiveList {
  void Show(const report::Run& run) { result.Update(Print(table.Update(run, session->client->ServerTime()))); }

  Session* session;
  report::LiveTable table;
  size_t watches = 0;
  absl::Status result;
};

// Each watch begins with the present state, so nothing is missed between two. The table leaves out what it has shown.
Task<void> WatchKind(std::shared_ptr<LiveList> list, KindInGroup watched) {
  Session* session = list->session;
  const kube::Collection all = {kube::ResourceOf(*watched.kind->names), session->ns,
                                session->arguments.Last("--selector")};
  const kube::Client::EventHandler on_event = [&](std::string_view type, const Json& object) {
    if (type == "BOOKMARK") return;
    report::Run run = SparkResource(*watched.group, *watched.kind, object).run;
    if (type == "DELETED") run.state = "Deleted";
    list->Show(run);
  };
  for (absl::Time last_answer = SteadyNow(); list->result.ok();) {
    const absl::Status ended = co_await session->client->Watch(all, "", absl::Minutes(5), on_event);
    if (kube::IsNotServed(ended) || kube::HttpCode(ended) == 401 || kube::HttpCode(ended) == 403) {
      if (--list->watches == 0) list->result.Update(ended);
      co_return;
    }
    if (ended.ok()) last_answer = SteadyNow();
    if (SteadyNow() > last_answer + kLongestOutage) list->result.Update(ended);
    if (!ended.ok()) co_await Sleep(absl::Seconds(1));
  }
}

Task<absl::Status> WatchList(Session* session, std::vector<KindInGroup> kinds, std::vector<report::Run> runs) {
  const auto list = std::make_shared<LiveList>(session, report::LiveTable(StyleOf(*session)), kinds.size());
  list->result = Print(list->table.Begin(runs, session->client->ServerTime()));
  const Executor executor = co_await boost::asio::this_coro::executor;
  for (const KindInGroup& kind : kinds) Spawn(executor, WatchKind(list, kind));
  while (list->result.ok()) co_await Sleep(absl::Milliseconds(200));
  co_return list->result;
}

Task<absl::Status> ShowList(Session* session) {
  const Arguments& arguments = session->arguments;
  const std::string format = arguments.Last("--output");
  const bool is_table = format.empty() || format == "wide";
  // A script that reads the other formats may go on to delete what it gets, so there it has to ask for other kinds.
  const std::string kind = arguments.Has("--kind") || is_table ? arguments.Last("--kind") : std::string(kApplications);
  const std::vector<KindInGroup> kinds = KindsNamed(*session, kind);
  if (kinds.empty())
    co_return Invalid("--kind: must be application, schedule, connect or cluster, and one of the API's");
  CO_ASSIGN_OR_RETURN(std::vector<SparkResource> resources,
                      co_await FindResources(session, kinds, arguments.Last("--selector")));
  if (!is_table) co_return PrintResources(resources, format, /*as_list=*/true);
  std::vector<report::Run> runs;
  runs.reserve(resources.size());
  for (SparkResource& resource : resources) runs.push_back(std::move(resource.run));
  if (arguments.Has("--watch")) co_return co_await WatchList(session, kinds, std::move(runs));
  if (runs.empty()) {
    PrintNote(absl::StrCat("No ", kind.empty() ? kApplications : kind, "s", session->ns.empty() ? "" : " in namespace ",
                           session->ns, "."));
    co_return absl::OkStatus();
  }
  co_return Print(report::ListText(runs, StyleOf(*session), session->client->ServerTime()));
}

absl::Status List(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckFormat(arguments, {"wide", "yaml", "json", "name"}));
  if (arguments.Has("--watch")) RETURN_IF_ERROR(Within("beside --watch", CheckFormat(arguments, {"wide"})));
  return InSession(arguments, ShowList);
}

}  // namespace

Command ListCommand() {
  return {.name = "list",
          .summary = "List the applications, schedules, Connect servers and clusters",
          .run = List,
          .flags = WithClusterFlags({kAllNamespacesFlag,
                                     kSelectorFlag,
                                     {"--kind", "", "KIND", "Only application, schedule, connect or cluster"},
                                     {"--watch", "-w", "", "Go on, with a line for each change"},
                                     kApiFlag,
                                     {"--output", "-o", "FORMAT", "wide, yaml, json or name"}})};
}

}  // namespace spark_operator::cli
