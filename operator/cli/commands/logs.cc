// logs: prints the log of Spark's container, in the driver or in one executor.

#include "absl/strings/numbers.h"
#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/flags.h"
#include "operator/cli/output.h"
#include "operator/kube/api_error.h"
#include "operator/kube/transport/url.h"
#include "operator/report/terminal.h"
#include "operator/report/text.h"

namespace spark_operator::cli {
namespace {

// The driver if `executor` is empty. Null if there is no such pod.
const report::Pod* ChoosePod(const report::Run& run, const std::string& executor) {
  if (executor.empty()) return run.driver ? &*run.driver : nullptr;
  for (const report::Pod& pod : run.executors) {
    if (pod.executor_id == executor) return &pod;
  }
  return nullptr;
}

absl::Status WhyNoLog(const Application& application, const std::string& executor, bool has_pod) {
  const report::Run& run = application.run;
  const std::string who = executor.empty() ? "the driver" : "executor " + executor;
  if (run.has_finished() && !has_pod) {
    const std::string_view field = executor.empty() ? application.role().retain_field : "";
    return absl::NotFoundError(absl::StrCat(run.name, " has ended, and ", who, " has no pod",
                                            field.empty() ? "" : absl::StrCat("; ", field, " keeps it")));
  }
  const std::string why = report::OnOneLine(report::CauseText(run.diagnosis));
  return absl::NotFoundError(
      absl::StrCat(who, " of ", run.name, has_pod ? " has not started" : " has no pod", why.empty() ? "" : ": ", why));
}

Task<absl::Status> StreamLog(Session* session, std::string ns, report::Pod pod) {
  const Arguments& arguments = session->arguments;
  const bool follows = arguments.Has("--follow");
  kube::Request request = {
      .target = absl::StrCat(kube::kPods.Path(ns, pod.name), "/log?container=", kube::EscapeUrl(pod.log_container),
                             follows ? "&follow=true" : "", arguments.Has("--tail") ? "&tailLines=" : "",
                             kube::EscapeUrl(arguments.Last("--tail"))),
      .timeout = follows ? absl::Hours(24 * 365) : absl::Hours(1),
      .on_data = Print};
  CO_ASSIGN_OR_RETURN(const kube::Response reply, co_await session->transport->Send(std::move(request)));
  co_return reply.code == 200 ? absl::OkStatus() : kube::ApiError(reply.code, reply.body);
}

Task<absl::Status> ShowLogs(Session* session) {
  const std::string executor = session->arguments.Last("--executor");
  for (bool is_first_try = true;; is_first_try = false) {
    CO_ASSIGN_OR_RETURN(Application application,
                        co_await FindApplication(session, session->arguments.operands().front()));
    CO_RETURN_IF_ERROR(co_await FindPods(session, &application));
    const report::Pod* pod = ChoosePod(application.run, executor);
    if (pod != nullptr && !pod->log_container.empty()) co_return co_await StreamLog(session, application.run.ns, *pod);
    const absl::Status no_log = WhyNoLog(application, executor, pod != nullptr);
    if (!session->arguments.Has("--follow") || application.run.has_finished()) co_return no_log;
    if (is_first_try) PrintNote(absl::StrCat("Waiting, since ", no_log.message()));
    co_await Sleep(absl::Seconds(1));
  }
}

absl::Status Logs(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckOneName(arguments));
  for (const char* flag : {"--tail", "--executor"}) {
    uint32_t number = 0;
    if (arguments.Has(flag) && !absl::SimpleAtoi(arguments.Last(flag), &number))
      return Invalid(flag, ": must be a whole number, 0 or more");
  }
  return InSession(arguments, ShowLogs);
}

}  // namespace

Command LogsCommand() {
  return {.name = "logs",
          .summary = "Print the log of an application's driver",
          .run = Logs,
          .flags = WithClusterFlags({{"--follow", "-f", "", "Wait for the pod to start, and go on until it ends"},
                                     {"--executor", "", "ID", "That executor's instead"},
                                     {"--tail", "", "LINES", "Only the last so many"},
                                     kApiFlag}),
          .operands = Operands::kAnywhere,
          .operands_help = "NAME"};
}

}  // namespace spark_operator::cli
