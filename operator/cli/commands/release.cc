// crds, settings and release: what comes before installing the operator, and after removing it.

#include "absl/strings/str_join.h"
#include "operator/apis/apache/application/apache.h"
#include "operator/apis/apache/crds.h"
#include "operator/apis/kubeflow/crds.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/base/status.h"
#include "operator/cli/commands.h"
#include "operator/cli/setup.h"
#include "operator/controllers/release_finalizers.h"

namespace spark_operator::cli {
namespace {

// An installation has rights only to the APIs that it serves, so one of the two may be refused.
Task<void> ReleaseBothApis(kube::Client* client, std::string ns, absl::StatusOr<int>* count) {
  const controllers::ReleaseScope scope = {.ns = std::move(ns)};
  const apis::Apache apache("");
  const absl::StatusOr<int> first = co_await controllers::ReleaseFinalizers(client, apache.names(), scope);
  const absl::StatusOr<int> second =
      co_await controllers::ReleaseFinalizers(client, apis::kubeflow::ApplicationNames(), scope);
  if (first.ok() && second.ok()) {
    *count = *first + *second;
  } else if (controllers::IsBeyondRights(first.status()) || controllers::IsBeyondRights(second.status())) {
    *count = controllers::IsBeyondRights(second.status()) ? first : second;
  } else {
    *count = first.ok() ? second : first;
  }
}

}  // namespace

absl::Status PrintCrds(const Arguments& arguments) {
  const std::string api = arguments.Last("--api");
  std::vector<std::string_view> crds;
  if (api.empty() || api == "apache") crds.append_range(apis::ApacheCrds());
  if (api.empty() || api == "kubeflow") crds.append_range(apis::kubeflow::Crds());
  if (crds.empty()) return Invalid("--api is \"", api, "\", but must be apache or kubeflow");
  return Print(absl::StrJoin(crds, "---\n"));
}

absl::Status PrintSettings(const Arguments& /*arguments*/) { return Print(ConfigReference()); }

absl::Status Release(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckNamespace(arguments));
  EventLoop loop;
  ASSIGN_OR_RETURN(const Cluster cluster, FindCluster(arguments, loop.executor(), {}));
  const std::string ns = ChosenNamespace(arguments, cluster);
  kube::Client client(cluster.transport.get(), {});
  absl::StatusOr<int> count;
  loop.Run(ReleaseBothApis(&client, ns, &count));
  RETURN_IF_ERROR(count.status());
  return Print(
      absl::StrCat("Objects released in ", ns.empty() ? "all namespaces" : "namespace " + ns, ": ", *count, "\n"));
}

}  // namespace spark_operator::cli
