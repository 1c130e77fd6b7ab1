#include "operator/base/label_selector.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "operator/base/names.h"
#include "operator/base/status.h"

namespace spark_operator {

std::optional<LabelSelector::Requirement> LabelSelector::ParseRequirement(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  const bool absent = absl::ConsumePrefix(&text, "!");
  text = absl::StripAsciiWhitespace(text);
  const size_t key_length = std::min(text.find_first_of("!= \t"), text.size());
  Requirement requirement{.key = std::string(text.substr(0, key_length)), .negated = absent};
  std::string_view rest = absl::StripAsciiWhitespace(text.substr(key_length));
  if (!IsLabelKey(requirement.key) || (absent && !rest.empty())) return std::nullopt;
  if (rest.empty()) return requirement;

  requirement.negated = rest.starts_with("!=") || rest.starts_with("notin");
  if (absl::ConsumePrefix(&rest, "notin") || absl::ConsumePrefix(&rest, "in")) {
    rest = absl::StripAsciiWhitespace(rest);
    if (!absl::ConsumePrefix(&rest, "(") || !absl::ConsumeSuffix(&rest, ")")) return std::nullopt;
  } else if (!absl::ConsumePrefix(&rest, "!=") && !absl::ConsumePrefix(&rest, "==") &&
             !absl::ConsumePrefix(&rest, "=")) {
    return std::nullopt;
  }
  for (const std::string_view value : absl::StrSplit(rest, ','))
    requirement.values.emplace_back(absl::StripAsciiWhitespace(value));
  return std::ranges::all_of(requirement.values, IsLabelValue) ? std::optional(requirement) : std::nullopt;
}

absl::StatusOr<LabelSelector> LabelSelector::Parse(std::string_view text) {
  LabelSelector selector;
  selector.text_ = text;
  size_t start = 0;
  bool in_set = false;
  for (size_t i = 0; !text.empty() && i <= text.size(); ++i) {
    if (i < text.size() && (text[i] == '(' || text[i] == ')')) in_set = text[i] == '(';
    if (i < text.size() && (text[i] != ',' || in_set)) continue;
    const std::optional<Requirement> requirement = ParseRequirement(text.substr(start, i - start));
    if (!requirement) return Invalid("a label selector, as in team=data,tier in (a,b),!paused");
    selector.requirements_.push_back(*requirement);
    start = i + 1;
  }
  return selector;
}

bool LabelSelector::Matches(const Json& labels) const {
  return std::ranges::all_of(requirements_, [&](const Requirement& requirement) {
    const Json& value = At(labels, requirement.key);
    const bool holds =
        !value.is_null() && (requirement.values.empty() || std::ranges::contains(requirement.values, Text(value)));
    return holds != requirement.negated;
  });
}

}  // namespace spark_operator
