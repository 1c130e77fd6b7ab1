// Kubernetes' label selectors, as kubectl -l takes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "operator/base/json.h"

namespace spark_operator {

class LabelSelector {
 public:
  // Selects everything.
  LabelSelector() = default;

  // KEY, !KEY, KEY=VALUE, KEY!=VALUE, KEY in (A,B) and KEY notin (A,B), between commas.
  static absl::StatusOr<LabelSelector> Parse(std::string_view text);

  const std::string& text() const { return text_; }
  bool Matches(const Json& labels) const;

 private:
  struct Requirement {
    std::string key;
    std::vector<std::string> values;  // Empty if any will do.
    bool negated = false;
  };
  static std::optional<Requirement> ParseRequirement(std::string_view text);

  std::string text_;
  std::vector<Requirement> requirements_;
};

}  // namespace spark_operator
