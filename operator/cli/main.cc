#include <algorithm>
#include <csignal>
#include <iostream>

#include "absl/strings/str_format.h"
#include "operator/base/status.h"
#include "operator/cli/commands.h"
#include "operator/cli/kubeflow_flags.h"
#include "operator/cli/version.h"

namespace spark_operator::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kUsageError = 2;

struct Command {
  std::string_view name;
  std::string_view summary;
  absl::Status (*run)(const Arguments&);
  std::vector<Flag> flags;
};

std::vector<Command> Commands() {
  constexpr Flag kHelp = {"--help", "-h", "", "Show this text"};
  constexpr Flag kKubeconfig = {"--kubeconfig", "", "FILE",
                                "Instead of KUBECONFIG, the pod's account or ~/.kube/config"};
  constexpr Flag kContext = {"--context", "", "NAME", "Instead of the kubeconfig's current context"};
  constexpr Flag kConfig = {"--config", "", "FILE", "Read the operator's settings from a Java properties file"};
  constexpr Flag kConf = {"--conf", "", "KEY=VALUE", "Set one, such as spark.kubernetes.operator.watchedNamespaces=*"};
  constexpr Flag kFiles = {"--filename", "-f", "PATH", "Manifests, folders of them, or - for standard input", true};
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
       {{"--namespace", "-n", "NAME", "Instead of the context's namespace"},
        {"--all-namespaces", "-A", "", "In every namespace"},
        kKubeconfig,
        kContext,
        kHelp}},
  };
}

std::string Usage(const std::vector<Command>& commands) {
  std::string text = "Usage: spark-operator COMMAND [FLAG]...\n\nA Kubernetes operator for Apache Spark.\n\n";
  for (const Command& command : commands) absl::StrAppendFormat(&text, "  %-9s %s\n", command.name, command.summary);
  return text + "\nspark-operator COMMAND --help lists a command's flags, and --version prints the version.\n";
}

std::string Usage(const Command& command) {
  std::string text = absl::StrCat("Usage: spark-operator ", command.name, " [FLAG]...\n\n", command.summary, ".\n\n");
  for (const Flag& flag : command.flags) {
    const std::string words =
        absl::StrCat(flag.short_name, flag.short_name.empty() ? "    " : ", ", flag.name, " ", flag.value);
    if (!flag.help.empty()) absl::StrAppendFormat(&text, "  %-24s %s\n", words, flag.help);
  }
  if (std::ranges::contains(command.flags, "", &Flag::help))
    text += "\nThe controller flags of Kubeflow's operator work too; docs/kubeflow-migration.md lists them.\n";
  return text;
}

int Main(const std::vector<std::string>& words) {
  const std::vector<Command> commands = Commands();
  const std::string name = words.empty() ? "" : words[0];
  if (name == "help" || name == "--help" || name == "-h") {
    std::cout << Usage(commands);
    return 0;
  }
  if (name == "version" || name == "--version") {
    std::cout << "spark-operator " << kVersion << "\n";
    return 0;
  }
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    if (!name.empty()) std::cerr << "spark-operator: unknown command \"" << name << "\"\n\n";
    std::cerr << Usage(commands);
    return kUsageError;
  }
  const absl::StatusOr<Arguments> arguments = Arguments::Parse(command->flags, std::span(words).subspan(1));
  if (arguments.ok() && arguments->Has("--help")) {
    std::cout << Usage(*command);
    return 0;
  }
  const absl::Status result = arguments.ok() ? command->run(*arguments) : arguments.status();
  if (result.ok()) return 0;
  if (!result.message().empty()) std::cerr << "spark-operator " << name << ": " << result.message() << "\n";
  if (!arguments.ok()) std::cerr << "\n" << Usage(*command);
  return absl::IsInvalidArgument(result) ? kUsageError : kFailure;
}

}  // namespace
}  // namespace spark_operator::cli

int main(int argc, char** argv) {
  // A log reader that goes away must not end the operator.
  std::signal(SIGPIPE, SIG_IGN);
  return spark_operator::cli::Main({argv + 1, argv + argc});
}
