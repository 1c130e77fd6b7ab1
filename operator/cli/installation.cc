// crds, settings and release: what comes before installing the operator, and after removing it.

#include "absl/strings/str_join.h"
#include "operator/apis/apache/apache.h"
#include "operator/apis/apache/crds.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/cli/commands.h"
#include "operator/cli/setup.h"
#include "operator/controllers/release_finalizers.h"

namespace spark_operator::cli {
namespace {

Task<void> Await(Task<absl::StatusOr<int>> task, absl::StatusOr<int>* result) { *result = co_await std::move(task); }

}  // namespace

absl::Status PrintCrds(const Arguments& arguments) {
  if (arguments.Has("--api") && arguments.Last("--api") != "apache") {
    return Invalid("--api is \"", arguments.Last("--api"), "\", but apache is the only API that is served");
  }
  return Print(absl::StrJoin(apis::ApacheCrds(), "---\n"));
}

absl::Status PrintSettings(const Arguments& /*arguments*/) { return Print(ConfigReference()); }

absl::Status Release(const Arguments& arguments) {
  const bool everywhere = arguments.Has("--all-namespaces");
  std::string ns = arguments.Last("--namespace");
  if (everywhere && !ns.empty()) return Invalid("--namespace and --all-namespaces exclude each other");
  if (!ns.empty() && !IsDnsLabel(ns)) return Invalid("--namespace \"", ns, "\" is not the name of a namespace");
  EventLoop loop;
  ASSIGN_OR_RETURN(const Cluster cluster, FindCluster(arguments, loop.executor(), {}));
  if (!everywhere && ns.empty()) ns = cluster.config.default_namespace;
  kube::Client client(cluster.transport.get(), {});
  absl::StatusOr<int> count;
  loop.Run(Await(controllers::ReleaseFinalizers(&client, apis::Apache("").names(), {.ns = ns}), &count));
  RETURN_IF_ERROR(count.status());
  return Print(
      absl::StrCat("Objects released in ", everywhere ? "all namespaces" : "namespace " + ns, ": ", *count, "\n"));
}

}  // namespace spark_operator::cli
