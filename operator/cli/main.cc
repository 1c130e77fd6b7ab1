#include <algorithm>
#include <csignal>
#include <iostream>

#include "absl/strings/str_format.h"
#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/runtime/version.h"

namespace spark_operator::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kUsageError = 2;

std::string Usage(const std::string& program, const std::vector<Command>& commands) {
  std::string text = "Usage: " + program + " COMMAND [FLAG]...\n\nA Kubernetes operator for Apache Spark.\n\n";
  for (const Command& command : commands) absl::StrAppendFormat(&text, "  %-10s %s\n", command.name, command.summary);
  return text + "\n" + program + " COMMAND --help lists a command's flags, and --version prints the version.\n";
}

std::string Usage(const std::string& program, const Command& command) {
  std::string text =
      absl::StrCat("Usage: ", program, " ", command.name, " [FLAG]...", command.operands_help.empty() ? "" : " ",
                   command.operands_help, "\n\n", command.summary, ".\n\n");
  for (const Flag& flag : command.flags) {
    const std::string words =
        absl::StrCat(flag.short_name, flag.short_name.empty() ? "    " : ", ", flag.name, " ", flag.value);
    if (!flag.help.empty()) absl::StrAppendFormat(&text, "  %-32s %s\n", words, flag.help);
  }
  if (std::ranges::contains(command.flags, "", &Flag::help))
    text += "\nThe controller flags of Kubeflow's operator work too; docs/kubeflow-migration.md lists them.\n";
  return text;
}

int Main(std::string_view path, std::vector<std::string> words) {
  const std::string program = path.ends_with("kubectl-spark") ? "kubectl spark" : "spark-operator";
  // kubectl completes a plugin's words by running a program of this name.
  if (path.ends_with("kubectl_complete-spark")) words.insert(words.begin(), "__complete");
  if (!words.empty() && words[0] == "__complete") return Complete({words.begin() + 1, words.end()}).ok() ? 0 : kFailure;
  MoveCommandFirst(words);
  const std::vector<Command> commands = AllCommands();
  const std::string name = words.empty() ? "" : words[0];
  if (name == "help" || name == "--help" || name == "-h") {
    std::cout << Usage(program, commands);
    return 0;
  }
  if (name == "version" || name == "--version") {
    std::cout << "spark-operator " << runtime::kVersion << "\n";
    return 0;
  }
  const auto command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    if (!name.empty()) std::cerr << program << ": unknown command \"" << name << "\"\n\n";
    std::cerr << Usage(program, commands);
    return kUsageError;
  }
  const absl::StatusOr<Arguments> arguments =
      Arguments::Parse(command->flags, std::span(words).subspan(1), command->operands);
  if (arguments.ok() && arguments->Has("--help")) {
    std::cout << Usage(program, *command);
    return 0;
  }
  const absl::Status result = arguments.ok() ? command->run(*arguments) : arguments.status();
  if (result.ok()) return 0;
  if (!result.message().empty()) std::cerr << program << " " << name << ": " << result.message() << "\n";
  if (!arguments.ok()) std::cerr << "\n" << Usage(program, *command);
  return absl::IsInvalidArgument(result) ? kUsageError : kFailure;
}

}  // namespace
}  // namespace spark_operator::cli

int main(int argc, char** argv) {
  // A log reader that goes away must not end the operator.
  std::signal(SIGPIPE, SIG_IGN);
  return spark_operator::cli::Main(argv[0], {argv + 1, argv + argc});
}
