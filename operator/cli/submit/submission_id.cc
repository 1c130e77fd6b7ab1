#include "operator/cli/submit/submission_id.h"

#include <algorithm>

#include "absl/strings/strip.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/cli/find.h"

namespace spark_operator::cli {

absl::StatusOr<SubmissionId> SubmissionId::Parse(std::string_view flag, std::string_view text) {
  const size_t colon = text.find(':');
  const bool has_namespace = colon != std::string_view::npos;
  SubmissionId id = {std::string(text.substr(0, has_namespace ? colon : 0)), std::string(text.substr(colon + 1))};
  const std::string whole_name = id.name.ends_with('*') ? id.name.substr(0, id.name.size() - 1) + "x" : id.name;
  if ((has_namespace && !IsDnsLabel(id.ns)) || !IsDnsSubdomain(whole_name))
    return Invalid(flag, ": must be [NAMESPACE:]NAME of a driver pod or an application, and may end with *");
  return id;
}

bool SubmissionId::Matches(std::string_view candidate) const {
  return name.ends_with('*') ? candidate.starts_with(absl::StripSuffix(name, "*")) : candidate == name;
}

Task<absl::StatusOr<std::vector<SparkResource>>> FindBySubmissionId(Session* session, SubmissionId id) {
  CO_ASSIGN_OR_RETURN(std::vector<SparkResource> applications, co_await FindApplications(session, ""));
  std::vector<Json> drivers;
  const std::function<void(const Json&)> add = [&](const Json& pod) {
    if (id.Matches(Text(At(pod, "metadata", "name")))) drivers.push_back(pod);
  };
  const kube::Collection all_drivers = {kube::kPods, session->ns, "spark-role=driver"};
  CO_RETURN_IF_ERROR(co_await session->client->ListAll(all_drivers, add));
  std::erase_if(applications, [&](const SparkResource& each) {
    return !id.Matches(each.run.name) &&
           std::ranges::none_of(drivers, [&](const Json& pod) { return kube::IsOwnedBy(pod, each.run.uid); });
  });
  co_return applications;
}

}  // namespace spark_operator::cli
