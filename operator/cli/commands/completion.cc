// completion: prints a script for a shell. __complete answers that script, and kubectl, in the form that kubectl reads.

#include <algorithm>

#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/flags.h"
#include "operator/cli/output.h"

namespace spark_operator::cli {
namespace {

constexpr std::string_view kBashScript = R"bash(_spark_operator() {
  local line
  COMPREPLY=()
  while read -r line; do
    [[ $line == :* ]] || COMPREPLY+=("$line")
  done < <("${COMP_WORDS[@]:0:1}" __complete "${COMP_WORDS[@]:1:$COMP_CWORD-1}" "${COMP_WORDS[COMP_CWORD]}" 2>/dev/null)
}
complete -o default -F _spark_operator spark-operator kubectl-spark
)bash";

absl::Status Completion(const Arguments& arguments) {
  const std::string shell = arguments.operands().size() == 1 ? arguments.operands().front() : "";
  if (shell != "bash" && shell != "zsh") return Invalid("give bash or zsh");
  return Print(absl::StrCat(shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "", kBashScript));
}

Task<absl::Status> AddNames(Session* session, std::vector<std::string_view> kinds, std::vector<std::string>* names) {
  for (const std::string_view kind : kinds) {
    CO_ASSIGN_OR_RETURN(const std::vector<SparkResource> resources,
                        co_await FindResources(session, KindsNamed(*session, kind), ""));
    for (const SparkResource& resource : resources) names->push_back(resource.run.name);
  }
  co_return absl::OkStatus();
}

// Nothing where a file may stand, or the value of a flag.
std::optional<std::vector<std::string>> Candidates(std::vector<std::string> before, std::string_view partial) {
  std::vector<std::string> words;
  const std::vector<Command> commands = AllCommands();
  MoveCommandFirst(before);
  if (before.empty() || before.front().starts_with('-')) {
    for (const Command& command : commands) words.emplace_back(command.name);
    return words;
  }
  const auto command = std::ranges::find(commands, before.front(), &Command::name);
  if (command == commands.end()) return words;
  const absl::StatusOr<Arguments> given =
      Arguments::Parse(command->flags, std::span(before).subspan(1), command->operands);
  if (partial.starts_with('-')) {
    for (const Flag& flag : command->flags) {
      if (!flag.help.empty()) words.emplace_back(flag.name);
    }
    return words;
  }
  if (!given.ok() || command->named_kinds.empty()) return std::nullopt;
  InCompletionSession(*given, [&](Session* session) {
    return AddNames(session, command->named_kinds, &words);
  }).IgnoreError();
  return words;
}

}  // namespace

Command CompletionCommand() {
  return {.name = "completion",
          .summary = "Print a script that lets bash or zsh complete commands, flags and names",
          .run = Completion,
          .flags = {kHelpFlag},
          .operands = Operands::kAnywhere,
          .operands_help = "SHELL"};
}

absl::Status Complete(std::vector<std::string> words) {
  const std::string partial = words.empty() ? "" : words.back();
  if (!words.empty()) words.pop_back();
  const std::optional<std::vector<std::string>> candidates = Candidates(std::move(words), partial);
  std::string text;
  for (const std::string& word : candidates.value_or(std::vector<std::string>())) {
    if (word.starts_with(partial)) absl::StrAppend(&text, word, "\n");
  }
  // The last line tells kubectl whether to offer files: 4 is no.
  return Print(text + (candidates ? ":4\n" : ":0\n"));
}

}  // namespace spark_operator::cli
