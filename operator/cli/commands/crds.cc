// crds: prints the CustomResourceDefinitions.

#include "absl/strings/str_join.h"
#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/flags.h"
#include "operator/cli/output.h"

namespace spark_operator::cli {
namespace {

absl::Status PrintCrds(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::vector<const apis::ApiGroup*> groups, ChosenGroups(arguments));
  std::vector<std::string_view> crds;
  for (const apis::ApiGroup* group : groups) crds.append_range(group->crds);
  return Print(absl::StrJoin(crds, "---\n"));
}

}  // namespace

Command CrdsCommand() {
  return {.name = "crds",
          .summary = "Print the CRDs, for kubectl apply -f -",
          .run = PrintCrds,
          .flags = {{"--api", "", "NAME", "Only those of one API: apache or kubeflow"}, kHelpFlag}};
}

}  // namespace spark_operator::cli
