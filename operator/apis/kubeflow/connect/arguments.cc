#include "operator/apis/kubeflow/connect/arguments.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "operator/apis/kubeflow/containers.h"

namespace spark_operator::apis::kubeflow {
namespace {

std::string_view LeadingName(std::string_view text, std::string_view punctuation) {
  const auto is_in_name = [&](char c) { return absl::ascii_isalnum(c) || punctuation.contains(c); };
  return text.substr(0, std::ranges::find_if_not(text, is_in_name) - text.begin());
}

// The name if `text` begins with (NAME), or else the empty string.
std::string_view NameInParentheses(std::string_view text) {
  if (!absl::ConsumePrefix(&text, "(")) return "";
  const std::string_view name = LeadingName(text, "_-.");
  return text.substr(name.size()).starts_with(')') ? name : "";
}

class Argument {
 public:
  Argument(std::string_view text, const Json& container) : container_(container) {
    while (!text.empty()) {
      if (absl::ConsumePrefix(&text, "$")) {
        AddDollar(text);
      } else {
        escaped += text.front();
        text.remove_prefix(1);
      }
    }
  }

  std::string escaped;
  std::string_view problem;

 private:
  bool IsDeclared(std::string_view name) const { return !name.empty() && HasNamed(At(container_, "env"), name); }
  // The names in a Secret or a ConfigMap are not known here. The kubelet leaves a name that it lacks as it is.
  bool MayBeDefined(std::string_view name) const {
    return IsDeclared(name) || (!name.empty() && !At(container_, "envFrom").empty());
  }

  bool IsShellVariable(std::string_view rest) const {
    const bool has_braces = absl::ConsumePrefix(&rest, "{");
    const std::string_view name = LeadingName(rest, "_");
    // Spark's own references, as in ${env:NAME}, are for Spark to expand.
    if (name.empty() || (has_braces && !rest.substr(name.size()).starts_with('}'))) return false;
    return IsDeclared(name) ||
           (MayBeDefined(name) && absl::ascii_isupper(name[0]) && name == absl::AsciiStrToUpper(name));
  }

  // `rest` is what follows the dollar sign. The kubelet reads two of those as one.
  void AddDollar(std::string_view& rest) {
    const std::string_view name = NameInParentheses(rest);
    if (rest.starts_with('$') && MayBeDefined(NameInParentheses(rest.substr(1)))) {
      rest.remove_prefix(1);
      escaped += "$$";
    } else if (MayBeDefined(name)) {
      escaped += '$';
    } else {
      if (!name.empty()) problem = "$(NAME) stays text, since the server's container has no such variable in env";
      if (IsShellVariable(rest)) problem = "$NAME stays text, since no shell reads it; write $(NAME)";
      escaped += rest.starts_with('(') || rest.starts_with('$') ? "$$" : "$";
    }
  }

  const Json& container_;
};

}  // namespace

std::vector<std::string> PropertyArguments(const spark::Conf& conf, const Json& container,
                                           std::vector<std::string>& warnings) {
  std::vector<std::string> words;
  for (const auto& [key, value] : conf.values()) {
    Argument argument(absl::StrCat(key, "=", value), container);
    if (!argument.problem.empty()) warnings.push_back(absl::StrCat(conf.FieldOf(key), ": ", argument.problem));
    words.emplace_back("--conf");
    words.push_back(std::move(argument.escaped));
  }
  return words;
}

}  // namespace spark_operator::apis::kubeflow
