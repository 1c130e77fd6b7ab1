#include "operator/cli/follow.h"

#include <iostream>
#include <set>

#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "operator/base/status.h"
#include "operator/cli/setup.h"
#include "operator/kube/api_error.h"
#include "operator/report/terminal.h"

namespace spark_operator::cli {
namespace {

constexpr absl::Duration kWatchTime = absl::Minutes(1);
constexpr absl::Duration kOutagePatience = absl::Minutes(10);

bool IsHopeless(const absl::Status& error) { return kube::HttpCode(error) == 401 || kube::HttpCode(error) == 403; }

// Prints each moment, and each new failure of an executor, once.
class Progress {
 public:
  explicit Progress(std::ostream* out) : out_(*out) {}

  bool Show(const Job& job) {
    for (const Moment& moment : job.Timeline()) {
      const std::string detail = InWords(moment.cause);
      Say(absl::StrCat(moment.attempt, "/", moment.key),
          absl::StrCat(moment.state, detail.empty() ? "" : ": ", detail));
    }
    Say("", job.status.executor_failures.last.message);
    return job.HasEnded();
  }

 private:
  void Say(const std::string& key, const std::string& text) {
    if (text.empty() || !said_.emplace(key, text).second) return;
    out_ << absl::StrFormat("%6.1fs  %s\n", absl::ToDoubleSeconds(absl::Now() - began_), OnOneLine(text)) << std::flush;
  }

  std::ostream& out_;
  const absl::Time began_ = absl::Now();
  std::set<std::pair<std::string, std::string>> said_;
};

absl::Status ExitStatusOf(const Job& job) {
  if (job.HasSucceeded()) return absl::OkStatus();
  const steps::Cause cause = job.Diagnosis();
  if (!job.HasEnded() || job.Outcome() == "Deleted")
    return absl::AbortedError(job.meta.name + " was deleted before it finished");
  return absl::AbortedError(absl::StrCat(job.meta.name, " failed: ", OnOneLine(InWords(cause))));
}

}  // namespace

Task<absl::StatusOr<Job>> Follow(Session* session, Job job, std::function<bool(const Job&)> is_done) {
  const kube::ObjectMeta meta = job.meta;
  const kube::Collection one = {
      .resource = job.api->resource(), .ns = meta.ns, .field_selector = "metadata.name=" + meta.name};
  std::string version = meta.version;
  bool is_over = is_done(job);
  absl::Time last_answer = absl::Now();
  while (!is_over) {
    kube::Interrupter stop;
    const std::function<void(const Json&)> take = [&](const Json& object) {
      if (is_over) return;
      is_over = kube::ReadMeta(object).uid != meta.uid;
      if (!is_over) job = Job(*job.api, object);
      is_over = is_over || is_done(job);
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
    if (result.ok()) last_answer = absl::Now();
    if (result.ok() || is_over) continue;
    if (IsHopeless(result) || absl::Now() > last_answer + kOutagePatience)
      co_return Within("lost sight of " + meta.name, result);
    co_await Sleep(absl::Seconds(1));
  }
  co_return job;
}

Task<absl::Status> ReportCreated(Session* session, std::vector<Job> jobs) {
  const std::string format = session->arguments.Last("--output");
  // With -o, standard output is for that alone.
  std::ostream& out = format.empty() ? std::cout : std::cerr;
  absl::Status verdict;
  for (Job& job : jobs) {
    if (!session->arguments.IsOn("--wait")) break;
    if (jobs.size() > 1) out << job.FullName() << ":\n";
    Progress progress(&out);
    CO_ASSIGN_OR_RETURN(job, co_await Follow(session, job, std::bind_front(&Progress::Show, &progress)));
    verdict.Update(ExitStatusOf(job));
  }
  if (!format.empty()) CO_RETURN_IF_ERROR(PrintJobs(jobs, format, jobs.size() > 1));
  co_return verdict;
}

}  // namespace spark_operator::cli
