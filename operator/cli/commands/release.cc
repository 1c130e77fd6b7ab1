// release: removes the operator's finalizers, as is needed after uninstalling it.

#include "operator/apis/registry/registry.h"
#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/flags.h"
#include "operator/cli/output.h"
#include "operator/cli/session.h"
#include "operator/release/finalizers.h"

namespace spark_operator::cli {
namespace {

Task<absl::Status> ReleaseAllGroups(Session* session) {
  std::vector<std::vector<apis::Finalizer>> groups;
  for (const apis::ApiGroup& group : apis::DefaultApiGroups()) groups.push_back(group.Finalizers());
  const release::Scope scope = {.ns = session->ns};
  CO_ASSIGN_OR_RETURN(const int count, co_await release::RemoveFinalizersOfGroups(session->client, groups, scope));
  co_return Print(absl::StrCat("Objects released in ", scope.ns.empty() ? "all namespaces" : "namespace " + scope.ns,
                               ": ", count, "\n"));
}

absl::Status Release(const Arguments& arguments) { return InSession(arguments, ReleaseAllGroups, LogLevel::kInfo); }

}  // namespace

Command ReleaseCommand() {
  return {.name = "release",
          .summary = "Take the operator's finalizers off applications and drivers",
          .run = Release,
          .flags = {kNamespaceFlag, kAllNamespacesFlag, kKubeconfigFlag, kContextFlag, kHelpFlag}};
}

}  // namespace spark_operator::cli
