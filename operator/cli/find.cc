#include "operator/cli/find.h"

#include <algorithm>
#include <tuple>

#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/kube/api_error.h"
#include "operator/report/terminal.h"

namespace spark_operator::cli {
namespace {

bool IsOutOfReach(const absl::Status& error) { return kube::IsNotServed(error) || kube::HttpCode(error) == 403; }

// Of two errors, a refusal says more.
void NoteOutOfReach(const absl::Status& error, absl::Status& noted) {
  if (kube::HttpCode(error) == 403) {
    noted = error;
  } else if (noted.ok()) {
    noted = absl::NotFoundError("the cluster has no CRD for SparkApplication; is the operator installed?");
  }
}

}  // namespace

Task<absl::StatusOr<Job>> FindJob(Session* session, std::string name) {
  std::vector<Job> found;
  absl::Status out_of_reach;
  bool has_answer = false;
  const std::string bare = name.substr(name.find('/') + 1);
  if (!IsDnsSubdomain(bare)) co_return Invalid("\"", OnOneLine(name), "\" is not the name of an application");
  for (const Api& api : session->apis) {
    if (name != bare && name != Job(api, Json()).FullName() + bare) continue;
    absl::StatusOr<Json> object = co_await session->client->Get(api.resource().Path(session->ns, bare));
    if (IsOutOfReach(object.status())) {
      NoteOutOfReach(object.status(), out_of_reach);
      continue;
    }
    if (!object.ok() && !kube::IsMissing(object.status())) co_return object.status();
    has_answer = true;
    if (object.ok()) found.emplace_back(api, *std::move(object));
  }
  if (found.size() > 1) co_return Invalid("both APIs have an application ", name, "; choose one with --api");
  if (!found.empty()) co_return std::move(found.front());
  if (!out_of_reach.ok() && (!has_answer || kube::HttpCode(out_of_reach) == 403)) co_return out_of_reach;
  co_return absl::NotFoundError(absl::StrCat("no application ", OnOneLine(name), " in namespace ", session->ns));
}

Task<absl::StatusOr<std::vector<Job>>> FindJobs(Session* session, std::string selector) {
  std::vector<Job> jobs;
  absl::Status out_of_reach;
  bool has_answer = false;
  for (const Api& api : session->apis) {
    const std::function<void(const Json&)> add = [&](const Json& object) { jobs.emplace_back(api, object); };
    const kube::Collection collection = {api.resource(), session->ns, selector};
    const absl::Status listed = co_await session->client->ListAll(collection, add);
    if (!listed.ok() && !IsOutOfReach(listed)) co_return listed;
    if (!listed.ok()) NoteOutOfReach(listed, out_of_reach);
    has_answer = has_answer || listed.ok();
  }
  if (!has_answer) co_return out_of_reach;
  if (kube::HttpCode(out_of_reach) == 403) Remark(absl::StrCat("warning: ", out_of_reach.message()));
  std::ranges::stable_sort(jobs, {}, [](const Job& job) { return std::tie(job.meta.ns, job.meta.name); });
  co_return jobs;
}

Task<absl::StatusOr<JobPods>> FindPods(Session* session, const Job* job) {
  std::vector<Json> pods;
  const std::function<void(const Json&)> add = [&](const Json& pod) { pods.push_back(pod); };
  const kube::Collection labelled = {
      kube::kPods, job->meta.ns,
      absl::StrCat(job->api->dialect->names().application_label, "=", AsLabelValue(job->meta.name))};
  CO_RETURN_IF_ERROR(co_await session->client->ListAll(labelled, add));
  co_return SortPods(*job, std::move(pods));
}

}  // namespace spark_operator::cli
