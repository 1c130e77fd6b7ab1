#include "operator/cli/find.h"

#include <algorithm>
#include <tuple>

#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/cli/output.h"
#include "operator/kube/api_error.h"
#include "operator/report/terminal.h"

namespace spark_operator::cli {
namespace {

bool IsMissingOrForbidden(const absl::Status& error) {
  return kube::IsNotServed(error) || kube::HttpCode(error) == 403;
}

// A refusal is more useful to report than a missing CRD.
void KeepBestError(const absl::Status& error, absl::Status& best) {
  if (kube::HttpCode(error) == 403) {
    best = error;
  } else if (best.ok()) {
    best = absl::NotFoundError("the cluster has no CRD for SparkApplication; is the operator installed?");
  }
}

}  // namespace

Task<absl::StatusOr<Application>> FindApplication(Session* session, std::string name) {
  std::vector<Application> found;
  absl::Status unavailable;
  bool has_answer = false;
  const std::string bare = name.substr(name.find('/') + 1);
  if (!IsDnsSubdomain(bare)) co_return Invalid("\"", report::OnOneLine(name), "\" is not the name of an application");
  for (const apis::ApiGroup* group : session->groups) {
    if (name != bare && name != QualifiedName(*group, bare)) continue;
    absl::StatusOr<Json> object = co_await session->client->Get(ApplicationResource(*group).Path(session->ns, bare));
    if (IsMissingOrForbidden(object.status())) {
      KeepBestError(object.status(), unavailable);
      continue;
    }
    if (!object.ok() && !kube::IsMissing(object.status())) co_return object.status();
    has_answer = true;
    if (object.ok()) found.emplace_back(*group, *std::move(object));
  }
  if (found.size() > 1) co_return Invalid("both APIs have an application ", name, "; choose one with --api");
  if (!found.empty()) co_return std::move(found.front());
  if (!unavailable.ok() && (!has_answer || kube::HttpCode(unavailable) == 403)) co_return unavailable;
  co_return absl::NotFoundError(
      absl::StrCat("no application ", report::OnOneLine(name), " in namespace ", session->ns));
}

Task<absl::StatusOr<std::vector<Application>>> FindApplications(Session* session, std::string selector) {
  std::vector<Application> applications;
  absl::Status unavailable;
  bool has_answer = false;
  for (const apis::ApiGroup* group : session->groups) {
    const std::function<void(const Json&)> add = [&](const Json& object) { applications.emplace_back(*group, object); };
    const kube::Collection collection = {ApplicationResource(*group), session->ns, selector};
    const absl::Status listed = co_await session->client->ListAll(collection, add);
    if (!listed.ok() && !IsMissingOrForbidden(listed)) co_return listed;
    if (!listed.ok()) KeepBestError(listed, unavailable);
    has_answer = has_answer || listed.ok();
  }
  if (!has_answer) co_return unavailable;
  if (kube::HttpCode(unavailable) == 403) PrintNote(absl::StrCat("warning: ", unavailable.message()));
  std::ranges::stable_sort(applications, {}, [](const Application& application) {
    return std::tie(application.run.ns, application.run.name);
  });
  co_return applications;
}

Task<absl::Status> FindPods(Session* session, Application* application) {
  std::vector<Json> pods;
  const std::function<void(const Json&)> add = [&](const Json& pod) { pods.push_back(pod); };
  const kube::Collection labelled = {
      kube::kPods, application->run.ns,
      absl::StrCat(application->role().dialect->names().application_label, "=", AsLabelValue(application->run.name))};
  CO_RETURN_IF_ERROR(co_await session->client->ListAll(labelled, add));
  report::AddPods(application->run, std::move(pods));
  co_return absl::OkStatus();
}

}  // namespace spark_operator::cli
