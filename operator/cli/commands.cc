#include "operator/cli/commands.h"

#include "operator/cli/spark_submit.h"
#include "operator/config/kubeflow_flags.h"

namespace spark_operator::cli {
namespace {

constexpr Flag kHelp = {"--help", "-h", "", "Show this text"};
constexpr Flag kKubeconfig = {"--kubeconfig", "", "FILE", "Instead of KUBECONFIG, the pod's account or ~/.kube/config"};
constexpr Flag kContext = {"--context", "", "NAME", "Instead of the kubeconfig's current context"};
constexpr Flag kOwnNamespace = {"--namespace", "-n", "NAME", "Instead of the context's namespace"};
constexpr Flag kFiles = {"--filename", "-f", "PATH", "Manifests, folders of them, or - for standard input", true};
constexpr Flag kEverywhere = {"--all-namespaces", "-A", "", "In every namespace"};

constexpr Flag Switch(std::string_view name, std::string_view help) {
  return {.name = name, .help = help, .is_boolean = true};
}

std::vector<Command> JobCommands() {
  constexpr Flag kApi = {"--api", "", "NAME", "Only apache's or kubeflow's"};
  constexpr Flag kOutput = {"--output", "-o", "FORMAT", "yaml, json or name"};
  constexpr Flag kWait = Switch("--wait", "Show its progress, and exit with 0 only if it succeeds");
  const auto on_cluster = [](std::vector<Flag> flags) {
    flags.insert(flags.end(), {kOwnNamespace, kKubeconfig, kContext, kHelp});
    return flags;
  };
  std::vector<Flag> submit =
      on_cluster({kFiles,
                  kWait,
                  Switch("--dry-run", "Print the manifest, with no cluster"),
                  Switch("--validate", "With =false, leave every check to the cluster"),
                  {"--api", "", "NAME", "The API that the flags below become: apache, the default, or kubeflow"},
                  kOutput});
  submit.append_range(SparkSubmitFlags());
  return {
      {"submit", "Start an application, from a manifest or from spark-submit's flags", Submit, submit, Operands::kLast,
       "[JAR-OR-SCRIPT [ARGUMENT]...]"},
      {"list", "List the applications", List,
       on_cluster({kEverywhere,
                   {"--selector", "-l", "LABELS", "Only those that it selects"},
                   kApi,
                   {"--output", "-o", "FORMAT", "wide, yaml, json or name"}})},
      {"status", "Show an application's diagnosis, timeline, executors and Events", ShowStatus,
       on_cluster({kApi, kOutput}), Operands::kAnywhere, "NAME"},
      {"logs", "Print the log of an application's driver", Logs,
       on_cluster({{"--follow", "-f", "", "Wait for the pod to start, and go on until it ends"},
                   {"--executor", "", "ID", "That executor's instead"},
                   {"--tail", "", "LINES", "Only the last so many"},
                   kApi}),
       Operands::kAnywhere, "NAME"},
      {"delete", "Delete applications, and wait until their drivers have stopped", Delete,
       on_cluster({Switch("--wait", "With =false, return at once"), kApi, {"--output", "-o", "FORMAT", "name"}}),
       Operands::kAnywhere, "NAME..."},
      {"trigger", "Start a run of a ScheduledSparkApplication now", Trigger, on_cluster({kWait, kOutput}),
       Operands::kAnywhere, "NAME"},
  };
}

std::vector<Command> OperatorCommands() {
  constexpr Flag kConfig = {"--config", "", "FILE", "Read the operator's settings from a Java properties file"};
  constexpr Flag kConf = {"--conf", "", "KEY=VALUE", "Set one, such as spark.kubernetes.operator.watchedNamespaces=*"};
  constexpr Flag kNamespace = {"--namespace", "-n", "NAME", "For resources that name none, instead of default"};
  constexpr Flag kStrict = {"--strict", "", "", "Fail on warnings too"};
  const auto with_settings = [&](std::vector<Flag> flags) {
    flags.insert(flags.end(), {kConfig, kConf, kHelp});
    flags.append_range(KubeflowFlags());
    return flags;
  };
  return {
      {"run", "Run the operator", RunOperator, with_settings({kKubeconfig, kContext})},
      {"validate", "Report the errors and warnings of manifests, with no cluster", Validate,
       with_settings({kFiles, kNamespace, kStrict})},
      {"render", "Print the objects that manifests would get, with no cluster", Render,
       with_settings({kFiles, {"--output", "-o", "FORMAT", "yaml, the default, or json"}, kNamespace, kStrict})},
      {"crds",
       "Print the CRDs, for kubectl apply -f -",
       PrintCrds,
       {{"--api", "", "NAME", "Only those of one API: apache or kubeflow"}, kHelp}},
      {"settings", "Print every setting with its default, as a Markdown table", PrintSettings, {kHelp}},
      {"release",
       "Take the operator's finalizers off applications and drivers",
       Release,
       {kOwnNamespace, kEverywhere, kKubeconfig, kContext, kHelp}},
  };
}

}  // namespace

std::vector<Command> Commands() {
  std::vector<Command> commands = JobCommands();
  commands.append_range(OperatorCommands());
  return commands;
}

}  // namespace spark_operator::cli
