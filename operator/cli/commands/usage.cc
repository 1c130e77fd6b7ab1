// usage: ranks jobs and namespaces by what they reserved, used and wasted.

#include "operator/report/usage.h"

#include "absl/strings/str_join.h"
#include "operator/apis/usage/history_map.h"
#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/flags.h"
#include "operator/cli/output.h"
#include "operator/cli/since.h"
#include "operator/kube/api_error.h"
#include "operator/report/terminal.h"

namespace spark_operator::cli {
namespace {

absl::StatusOr<report::UsageOrder> ChosenOrder(const Arguments& arguments) {
  const std::string wanted = arguments.Last("--sort-by");
  std::vector<std::string_view> names;
  for (const report::UsageOrder& order : report::UsageOrders()) {
    if (wanted.empty() || wanted == order.name) return order;
    names.push_back(order.name);
  }
  return Invalid("--sort-by is \"", report::OnOneLine(wanted), "\", but must be one of ", absl::StrJoin(names, ", "));
}

absl::StatusOr<report::UsageRows> ChosenRows(const Arguments& arguments) {
  const std::string wanted = arguments.Last("--by");
  if (wanted.empty()) return report::UsageRows::kBoth;
  if (wanted == "job") return report::UsageRows::kJobs;
  if (wanted == "namespace") return report::UsageRows::kNamespaces;
  return Invalid("--by is \"", report::OnOneLine(wanted), "\", but must be job or namespace");
}

absl::StatusOr<std::optional<absl::Time>> ChosenStart(const Arguments& arguments, absl::Time now) {
  if (!arguments.Has("--since")) return std::nullopt;
  ASSIGN_OR_RETURN(const absl::Time since, ParseSince(arguments.Last("--since"), now));
  return since;
}

absl::Status PrintUsageReport(const Session& session, const report::UsageReport& usage, report::UsageRows rows) {
  if (usage.uncounted_applications > 0) {
    PrintNote(absl::StrCat("warning: applications that ran but have no status.usage are left out: ",
                           usage.uncounted_applications, ". That field needs this operator and its own CRDs."));
  }
  if (usage.jobs.empty()) {
    PrintNote(absl::StrCat("No usage is recorded", session.ns.empty() ? "" : " in namespace ", session.ns,
                           usage.since ? " since " + FormatTimestamp(*usage.since) : "", "."));
  }
  const std::string format = session.arguments.Last("--output");
  if (format == "csv") return Print(report::UsageCsv(usage, rows));
  // In ASCII, since JSON would otherwise pass on those control characters of a key that lie beyond it.
  if (format == "json")
    return Print(report::UsageJson(usage, rows).dump(2, ' ', true, Json::error_handler_t::replace) + "\n");
  return usage.jobs.empty() ? absl::OkStatus() : Print(report::UsageText(usage, rows, session.ns.empty()));
}

Task<absl::Status> ShowUsage(Session* session, report::UsageOrder order, report::UsageRows rows) {
  report::UsageSurvey survey;
  const ResourceVisitor add_application = [&](const KindInGroup& each, const Json& object) {
    survey.AddApplication(*each.group, object);
  };
  CO_RETURN_IF_ERROR(co_await VisitResources(session, KindsNamed(*session, kApplications), "", add_application));
  // The histories come second, so that they hold any application that was deleted in between.
  const std::function<void(const Json&)> add_history = [&](const Json& map) { survey.AddHistory(map); };
  const kube::Collection histories = {kube::kConfigMaps, session->ns, apis::kSizingHistoryLabel};
  const absl::Status listed = co_await session->client->ListAll(histories, add_history);
  if (!listed.ok() && kube::HttpCode(listed) != 403) co_return listed;
  if (!listed.ok()) PrintNote(absl::StrCat("warning: deleted applications are not counted: ", listed.message()));
  CO_ASSIGN_OR_RETURN(const std::optional<absl::Time> since,
                      ChosenStart(session->arguments, session->client->ServerTime()));
  report::UsageReport usage = survey.Report(order, since);
  usage.has_histories = listed.ok();
  co_return PrintUsageReport(*session, usage, rows);
}

absl::Status RankUsage(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckFormat(arguments, {"table", "json", "csv"}));
  ASSIGN_OR_RETURN(const report::UsageOrder order, ChosenOrder(arguments));
  ASSIGN_OR_RETURN(const report::UsageRows rows, ChosenRows(arguments));
  // This only checks the flag. The period goes by the server's clock.
  RETURN_IF_ERROR(ChosenStart(arguments, absl::Now()).status());
  return InSession(arguments, [&](Session* session) { return ShowUsage(session, order, rows); });
}

}  // namespace

Command UsageCommand() {
  return {.name = "usage",
          .summary = "Rank jobs and namespaces by what they reserved, used, wasted and cost",
          .run = RankUsage,
          .flags = WithClusterFlags(
              {kAllNamespacesFlag,
               {"--since", "", "WHEN", "Only the runs of the last 7d or 12h, say, or since a date or time"},
               {"--sort-by", "", "FIGURE", "Memory reserved, used or wasted; one of those with -cpu after it; or cost"},
               {"--by", "", "ROWS", "job or namespace, for that list alone"},
               {"--output", "-o", "FORMAT", "table, json or csv"}})};
}

}  // namespace spark_operator::cli
