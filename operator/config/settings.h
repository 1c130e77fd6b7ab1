// The one definition of every setting: its key, default, parser and meaning.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "operator/base/properties.h"
#include "operator/config/config.h"

namespace spark_operator::cli {

struct Setting {
  // Fails with what the value should have been.
  using Parser = std::function<absl::Status(const std::string& text, Config& config)>;

  std::string_view key;  // After the prefix, unless it begins with "spark.".
  std::string_view usual;
  Parser parse;
  std::string_view meaning;
  bool is_hot = false;  // It can change while the operator runs.

  std::string WholeKey() const;
};

const std::vector<Setting>& Settings();
std::vector<Setting> QueueSettings();
// Those among them that only sparkoperator.k8s.io has a use for.
std::vector<Setting> KubeflowSettings();

absl::Status ParseNumber(const std::string& text, int lowest, int highest, int& number);
absl::Status ParseSwitch(const std::string& text, bool& value, std::string_view on = "true",
                         std::string_view off = "false");

// A key of Apache's operator that tunes something which ours does not have.
bool IsNeedless(std::string_view whole_key);

}  // namespace spark_operator::cli
