#include "operator/cli/arguments.h"

#include <algorithm>

#include "operator/base/status.h"

namespace spark_operator::cli {

absl::StatusOr<Arguments> Arguments::Parse(std::span<const Flag> flags, std::span<const std::string> words) {
  Arguments arguments;
  for (size_t i = 0; i < words.size(); ++i) {
    const size_t equals = words[i].find('=');
    const std::string name = words[i].substr(0, equals);
    const auto flag =
        std::ranges::find_if(flags, [&](const Flag& f) { return f.name == name || f.short_name == name; });
    if (const auto many = std::ranges::find_if(flags, &Flag::takes_many);
        many != flags.end() && (!name.starts_with('-') || words[i] == "-")) {
      arguments.values_[std::string(many->name)].push_back(words[i]);
      continue;
    }
    if (!name.starts_with('-')) return Invalid("unexpected argument \"", name, "\"");
    if (flag == flags.end()) return Invalid("unknown flag ", name);
    std::string value = flag->is_boolean ? "true" : "";
    if (equals != std::string::npos) {
      if (flag->value.empty() && !flag->is_boolean) return Invalid(name, " takes no value");
      value = words[i].substr(equals + 1);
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

std::vector<std::string> Arguments::All(std::string_view name) const {
  return Has(name) ? values_.find(name)->second : std::vector<std::string>();
}

std::string Arguments::Last(std::string_view name) const { return Has(name) ? All(name).back() : ""; }

}  // namespace spark_operator::cli
