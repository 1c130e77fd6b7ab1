#include "operator/cli/arguments.h"

#include <algorithm>

#include "operator/base/status.h"

namespace spark_operator::cli {
namespace {

// -ojson becomes -o=json.
std::string SplitShortFlag(std::span<const Flag> flags, std::string word) {
  const bool is_joined = word.size() > 2 && word[2] != '=' && std::ranges::any_of(flags, [&](const Flag& flag) {
                           return !flag.value.empty() && !flag.short_name.empty() && word.starts_with(flag.short_name);
                         });
  return is_joined ? word.insert(2, "=") : word;
}

}  // namespace

absl::StatusOr<Arguments> Arguments::Parse(std::span<const Flag> flags, std::span<const std::string> words,
                                           Operands operands) {
  Arguments arguments;
  const auto many = std::ranges::find_if(flags, &Flag::takes_many);
  for (size_t i = 0; i < words.size(); ++i) {
    const bool is_bare = !words[i].starts_with('-') || words[i] == "-";
    if (is_bare && many != flags.end() && (operands == Operands::kNone || arguments.Has(many->name))) {
      arguments.values_[std::string(many->name)].push_back(words[i]);
      continue;
    }
    if (operands != Operands::kNone && (is_bare || words[i] == "--")) {
      if (operands == Operands::kAnywhere && words[i] != "--") {
        arguments.operands_.push_back(words[i]);
        continue;
      }
      arguments.has_separator_ = words[i] == "--";
      arguments.operands_.append_range(words.subspan(words[i] == "--" ? i + 1 : i));
      break;
    }
    const std::string word = SplitShortFlag(flags, words[i]);
    const size_t equals = word.find('=');
    const std::string name = word.substr(0, equals);
    const auto flag =
        std::ranges::find_if(flags, [&](const Flag& f) { return f.name == name || f.short_name == name; });
    if (!name.starts_with('-')) return Invalid("unexpected argument \"", name, "\"");
    if (flag == flags.end()) return Invalid("unknown flag ", name);
    std::string value = flag->is_boolean ? "true" : "";
    if (equals != std::string::npos) {
      if (flag->value.empty() && !flag->is_boolean) return Invalid(name, " takes no value");
      value = word.substr(equals + 1);
    } else if (!flag->value.empty() && i + 1 < words.size()) {
      value = words[++i];
    }
    const bool is_empty_on_purpose = flag->may_be_empty && (equals != std::string::npos || words[i].empty());
    if (!flag->value.empty() && value.empty() && !is_empty_on_purpose)
      return Invalid(name, " needs a value: ", name, " ", flag->value);
    arguments.values_[std::string(flag->name)].push_back(std::move(value));
  }
  return arguments;
}

absl::Status Arguments::TakeFlagsAfterFirstOperand(std::span<const Flag> flags) {
  if (has_separator_) return absl::OkStatus();
  size_t end = 1;
  while (end < operands_.size()) {
    const std::string& word = operands_[end];
    const std::string name = word.substr(0, word.find('='));
    const auto flag = std::ranges::find_if(flags, [&](const Flag& each) {
      return each.name == name || (each.short_name == name && (name == "-n" || name == "-o"));
    });
    if (flag == flags.end() || flag->takes_many || flag->name == "--help" || !flag->may_follow_operand) break;
    end = std::min(operands_.size(), end + (flag->value.empty() || word != name ? 1 : 2));
  }
  ASSIGN_OR_RETURN(const Arguments more, Parse(flags, std::span(operands_).subspan(1, end - 1)));
  for (const auto& [name, values] : more.values_) values_[name].append_range(values);
  has_separator_ = end < operands_.size() && operands_[end] == "--";
  operands_.erase(operands_.begin() + 1, operands_.begin() + static_cast<ptrdiff_t>(end) + (has_separator_ ? 1 : 0));
  return absl::OkStatus();
}

std::vector<std::string> Arguments::All(std::string_view name) const {
  return Has(name) ? values_.find(name)->second : std::vector<std::string>();
}

absl::Status Arguments::CheckSwitches(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    if (Has(name) && Last(name) != "true" && Last(name) != "false") return Invalid(name, " must be true or false");
  }
  return absl::OkStatus();
}

std::string Arguments::Last(std::string_view name) const { return Has(name) ? All(name).back() : ""; }

}  // namespace spark_operator::cli
