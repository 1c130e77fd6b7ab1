// list and status.

#include "operator/base/status.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "operator/cli/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/session.h"
#include "operator/cli/setup.h"

namespace spark_operator::cli {
namespace {

Task<absl::Status> ShowList(Session* session) {
  const std::string format = session->arguments.Last("--output");
  CO_ASSIGN_OR_RETURN(const std::vector<Job> jobs, co_await FindJobs(session, session->arguments.Last("--selector")));
  if (!format.empty() && format != "wide") co_return PrintJobs(jobs, format, true);
  if (!jobs.empty()) co_return Print(ListReport(jobs, {session->ns.empty(), format == "wide"}, absl::Now()));
  Remark(session->ns.empty() ? "No applications." : "No applications in namespace " + session->ns + ".");
  co_return absl::OkStatus();
}

// The rest is worth showing to someone who may not read pods or Events.
template <typename T>
T OrNone(absl::StatusOr<T> result) {
  if (result.ok()) return *std::move(result);
  Remark(absl::StrCat("warning: ", result.status().message()));
  return T();
}

Task<absl::Status> ShowOne(Session* session) {
  CO_ASSIGN_OR_RETURN(const Job job, co_await FindJob(session, session->arguments.operands().front()));
  if (session->arguments.Has("--output")) co_return PrintJobs({&job, 1}, session->arguments.Last("--output"), false);
  const JobPods pods = OrNone(co_await FindPods(session, &job));
  std::vector<kube::Event> events = OrNone(co_await kube::EventsAbout(session->client, job.meta.ns, job.meta.uid));
  if (!pods.driver.is_null()) {
    const std::string uid = kube::ReadMeta(pods.driver).uid;
    for (kube::Event& event : OrNone(co_await kube::EventsAbout(session->client, job.meta.ns, uid))) {
      event.message = "The driver pod: " + event.message;
      if (event.type == "Warning") events.push_back(std::move(event));
    }
  }
  std::ranges::stable_sort(events, {}, &kube::Event::at);
  co_return Print(StatusReport(job, pods, events, absl::Now()));
}

}  // namespace

absl::Status List(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckFormat(arguments, {"wide", "yaml", "json", "name"}));
  return InSession(arguments, ShowList);
}

absl::Status ShowStatus(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckOneName(arguments));
  RETURN_IF_ERROR(CheckFormat(arguments, {"yaml", "json", "name"}));
  return InSession(arguments, ShowOne);
}

}  // namespace spark_operator::cli
