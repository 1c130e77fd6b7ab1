#include "operator/cli/follow.h"

#include <iostream>
#include <set>

#include "absl/strings/str_format.h"
#include "operator/async/host.h"
#include "operator/base/status.h"
#include "operator/cli/output.h"
#include "operator/kube/api_error.h"
#include "operator/report/terminal.h"
#include "operator/report/text.h"

namespace spark_operator::cli {
namespace {

constexpr absl::Duration kWatchTime = absl::Minutes(1);
constexpr absl::Duration kLongestOutage = absl::Minutes(10);

bool IsPermanent(const absl::Status& error) { return kube::HttpCode(error) == 401 || kube::HttpCode(error) == 403; }

// Prints each transition, and each new failure of an executor, once.
class Progress {
 public:
  explicit Progress(std::ostream* out) : out_(*out) {}

  // Returns whether the run has finished.
  bool Show(const Application& application) {
    for (const apis::Transition& each : application.run.timeline) {
      const std::string detail = report::CauseText(each.cause);
      PrintOnce(absl::StrCat(each.attempt, "/", each.key),
                absl::StrCat(each.state, detail.empty() ? "" : ": ", detail));
    }
    PrintOnce("", application.run.last_executor_failure.message);
    return application.run.has_finished();
  }

 private:
  void PrintOnce(const std::string& key, const std::string& text) {
    if (text.empty() || !printed_.emplace(key, text).second) return;
    out_ << absl::StrFormat("%6.1fs  %s\n", absl::ToDoubleSeconds(SteadyNow() - began_), report::OnOneLine(text))
         << std::flush;
  }

  std::ostream& out_;
  const absl::Time began_ = SteadyNow();
  std::set<std::pair<std::string, std::string>> printed_;
};

// Following ends early only if the application is deleted.
absl::Status ExitStatusOf(const report::Run& run) {
  if (run.outcome == report::Outcome::kSucceeded) return absl::OkStatus();
  if (run.outcome != report::Outcome::kFailed) return absl::AbortedError(run.name + " was deleted before it finished");
  return absl::AbortedError(absl::StrCat(run.name, " failed: ", report::OnOneLine(report::CauseText(run.diagnosis))));
}

}  // namespace

Task<absl::StatusOr<Application>> Follow(Session* session, Application application,
                                         std::function<bool(const Application&)> is_done) {
  const kube::ObjectMeta meta = kube::ReadMeta(application.object);
  const kube::Collection one = {
      .resource = application.resource(), .ns = meta.ns, .field_selector = "metadata.name=" + meta.name};
  std::string version = meta.version;
  bool is_over = is_done(application);
  absl::Time last_answer = SteadyNow();
  while (!is_over) {
    kube::Interrupter stop;
    const std::function<void(const Json&)> take = [&](const Json& object) {
      if (is_over) return;
      is_over = kube::ReadMeta(object).uid != meta.uid;
      if (!is_over) application = Application(*application.group, object);
      is_over = is_over || is_done(application);
    };
    const kube::Client::EventHandler on_event = [&](std::string_view type, const Json& object) {
      version = kube::ReadMeta(object).version;
      if (type != "BOOKMARK") take(object);
      is_over = is_over || type == "DELETED";
      if (is_over) stop.Interrupt();
    };
    absl::Status result = co_await session->client->Watch(one, version, kWatchTime, on_event, &stop);
    if (!is_over && kube::IsVersionUnusable(result)) {
      bool exists = false;
      const std::function<void(const Json&)> on_item = [&](const Json& object) {
        exists = true;
        take(object);
      };
      const absl::StatusOr<kube::PageEnd> end = co_await session->client->List(one, {}, on_item);
      result = end.status();
      if (end.ok()) version = end->version;
      is_over = is_over || (end.ok() && !exists);
    }
    if (result.ok()) last_answer = SteadyNow();
    if (result.ok() || is_over) continue;
    if (IsPermanent(result) || SteadyNow() > last_answer + kLongestOutage)
      co_return Within("lost sight of " + meta.name, result);
    co_await Sleep(absl::Seconds(1));
  }
  co_return application;
}

Task<absl::Status> ReportCreated(Session* session, std::vector<Application> applications) {
  const std::string format = session->arguments.Last("--output");
  // With -o, standard output is for that alone.
  std::ostream& out = format.empty() ? std::cout : std::cerr;
  absl::Status result;
  for (Application& application : applications) {
    if (!session->arguments.IsOn("--wait")) break;
    if (applications.size() > 1) out << application.FullName() << ":\n";
    Progress progress(&out);
    CO_ASSIGN_OR_RETURN(application,
                        co_await Follow(session, application, std::bind_front(&Progress::Show, &progress)));
    result.Update(ExitStatusOf(application.run));
  }
  if (!format.empty()) CO_RETURN_IF_ERROR(PrintApplications(applications, format, applications.size() > 1));
  co_return result;
}

}  // namespace spark_operator::cli
