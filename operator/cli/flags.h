// The flags that several commands share, and how they are read.
#pragma once

#include <string>
#include <vector>

#include "operator/apis/api_group.h"
#include "operator/cli/arguments.h"
#include "operator/config/config.h"

namespace spark_operator::cli {

inline constexpr Flag kHelpFlag = {"--help", "-h", "", "Show this text"};
inline constexpr Flag kKubeconfigFlag = {"--kubeconfig", "", "FILE",
                                         "Instead of KUBECONFIG, ~/.kube/config or the pod's account"};
inline constexpr Flag kContextFlag = {"--context", "", "NAME", "Instead of the kubeconfig's current context"};
inline constexpr Flag kNamespaceFlag = {"--namespace", "-n", "NAME", "Instead of the context's namespace"};
inline constexpr Flag kAllNamespacesFlag = {"--all-namespaces", "-A", "", "In every namespace"};
inline constexpr Flag kFilesFlag = {"--filename", "-f", "PATH", "Manifests, folders of them, or - for standard input",
                                    true};
inline constexpr Flag kSelectorFlag = {"--selector", "-l", "LABELS", "Only those that it selects"};
inline constexpr Flag kApiFlag = {"--api", "", "NAME", "Only apache's or kubeflow's"};
inline constexpr Flag kOutputFlag = {"--output", "-o", "FORMAT", "yaml, json or name"};

constexpr Flag BooleanFlag(std::string_view name, std::string_view help) {
  return {.name = name, .help = help, .is_boolean = true};
}
inline constexpr Flag kWaitFlag = BooleanFlag("--wait", "Show its progress, and exit with 0 only if it succeeds");
inline constexpr Flag kLogsFlag = BooleanFlag("--logs", "Wait, and show the driver's log too");

// Adds --namespace, --kubeconfig, --context and --help.
std::vector<Flag> WithClusterFlags(std::vector<Flag> flags);
// Adds --config, --conf, --help and the flags that stand for settings.
std::vector<Flag> WithSettingFlags(std::vector<Flag> flags);

// Reads the flags of WithSettingFlags, and configures logging.
absl::StatusOr<config::Config> LoadSettings(const Arguments& arguments);
// The group that --api names, or else all.
absl::StatusOr<std::vector<const apis::ApiGroup*>> ChosenGroups(const Arguments& arguments);
// The same, among the groups that have applications.
absl::StatusOr<std::vector<const apis::ApiGroup*>> ChosenApplicationGroups(const Arguments& arguments);

// Checks --namespace against --all-namespaces, and its value.
absl::Status CheckNamespace(const Arguments& arguments);
// Checks -o, which may be absent.
absl::Status CheckFormat(const Arguments& arguments, const std::vector<std::string>& formats);
// Checks that there is exactly one operand.
absl::Status CheckOneName(const Arguments& arguments);
// Checks that there is at least one.
absl::Status CheckNames(const Arguments& arguments);
// Nothing if the flag is absent.
absl::StatusOr<std::optional<int64_t>> WholeNumber(const Arguments& arguments, std::string_view flag, int64_t lowest);

}  // namespace spark_operator::cli
