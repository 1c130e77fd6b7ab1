#include "operator/cli/flags.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "operator/apis/registry/registry.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/config/load.h"

namespace spark_operator::cli {
namespace {

absl::StatusOr<std::vector<const apis::ApiGroup*>> ChooseGroups(const Arguments& arguments, bool need_applications) {
  const std::string wanted = arguments.Last("--api");
  std::vector<std::string_view> names;
  std::vector<const apis::ApiGroup*> chosen;
  for (const apis::ApiGroup& group : apis::DefaultApiGroups()) {
    if (need_applications && group.applications() == nullptr) continue;
    names.push_back(group.name);
    if (wanted.empty() || wanted == group.name) chosen.push_back(&group);
  }
  if (chosen.empty()) return Invalid("--api is \"", wanted, "\", but must be ", absl::StrJoin(names, " or "));
  return chosen;
}

}  // namespace

std::vector<Flag> WithClusterFlags(std::vector<Flag> flags) {
  flags.insert(flags.end(), {kNamespaceFlag, kKubeconfigFlag, kContextFlag, kHelpFlag});
  return flags;
}

std::vector<Flag> WithSettingFlags(std::vector<Flag> flags) {
  flags.push_back({"--config", "", "FILE", "Read the operator's settings from a Java properties file"});
  flags.push_back({"--conf", "", "KEY=VALUE", "Set one, such as spark.kubernetes.operator.watchedNamespaces=*"});
  flags.push_back(kHelpFlag);
  for (const config::SettingFlag& flag : config::SettingFlags()) {
    flags.push_back({.name = flag.name,
                     .value = flag.is_switch ? "" : "VALUE",
                     .help = flag.help,
                     .is_boolean = flag.is_switch,
                     .may_be_empty = true});
  }
  return flags;
}

absl::StatusOr<config::Config> LoadSettings(const Arguments& arguments) {
  return config::LoadAndConfigureLogging({arguments.Last("--config"), arguments.All("--conf"), arguments.values()});
}

absl::StatusOr<std::vector<const apis::ApiGroup*>> ChosenGroups(const Arguments& arguments) {
  return ChooseGroups(arguments, /*need_applications=*/false);
}

absl::StatusOr<std::vector<const apis::ApiGroup*>> ChosenApplicationGroups(const Arguments& arguments) {
  return ChooseGroups(arguments, /*need_applications=*/true);
}

absl::Status CheckNamespace(const Arguments& arguments) {
  if (!arguments.Has("--namespace")) return absl::OkStatus();
  const std::string ns = arguments.Last("--namespace");
  if (arguments.Has("--all-namespaces")) return Invalid("--namespace and --all-namespaces exclude each other");
  return IsDnsLabel(ns) ? absl::OkStatus() : Invalid("--namespace \"", ns, "\" is not the name of a namespace");
}

absl::Status CheckFormat(const Arguments& arguments, const std::vector<std::string>& formats) {
  if (!arguments.Has("--output") || std::ranges::contains(formats, arguments.Last("--output"))) return absl::OkStatus();
  return Invalid("--output is \"", arguments.Last("--output"), "\", but must be one of ", absl::StrJoin(formats, ", "));
}

absl::Status CheckOneName(const Arguments& arguments) {
  return arguments.operands().size() == 1 ? absl::OkStatus() : Invalid("give one NAME");
}

absl::Status CheckNames(const Arguments& arguments) {
  return arguments.operands().empty() ? Invalid("give at least one NAME") : absl::OkStatus();
}

absl::StatusOr<std::optional<int64_t>> WholeNumber(const Arguments& arguments, std::string_view flag, int64_t lowest) {
  if (!arguments.Has(flag)) return std::nullopt;
  if (int32_t number = 0; absl::SimpleAtoi(arguments.Last(flag), &number) && number >= lowest) return number;
  return Invalid(flag, ": must be a whole number, ", lowest, " or more");
}

}  // namespace spark_operator::cli
