#include "operator/base/yaml.h"

#include <nlohmann/json.hpp>
#include <yaml-cpp/yaml.h>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "operator/base/status.h"

namespace spark_operator {
namespace {

constexpr int kMaxDepth = 100;
constexpr int kMaxValues = 1'000'000;

Json Scalar(const YAML::Node& node) {
  const bool unquoted = node.Tag() == "?";
  if (bool flag = false; unquoted && YAML::convert<bool>::decode(node, flag)) return flag;
  if (int64_t number = 0;
      unquoted && absl::SimpleAtoi(node.Scalar(), &number) && absl::StrCat(number) == node.Scalar()) {
    return number;
  }
  return node.Scalar();
}

void AddMissingKeys(const Json& source, Json& target) {
  if (source.is_object()) target.insert(source.begin(), source.end());
  for (const Json& item : Items(source)) AddMissingKeys(item, target);
}

absl::StatusOr<Json> Convert(const YAML::Node& node, int depth, int& values) {
  if (depth > kMaxDepth || ++values > kMaxValues) {
    return Invalid("line ", node.Mark().line + 1, ": too deeply nested, or too large once aliases are expanded");
  }
  if (node.IsScalar()) return Scalar(node);
  if (node.IsSequence()) {
    Json list = Json::array();
    for (const auto& item : node) {
      ASSIGN_OR_RETURN(list.emplace_back(), Convert(item, depth + 1, values));
    }
    return list;
  }
  if (!node.IsMap()) return Json();
  Json map = Json::object();
  for (const auto& entry : node) {
    ASSIGN_OR_RETURN(Json value, Convert(entry.second, depth + 1, values));
    if (entry.first.Scalar() == "<<") {
      AddMissingKeys(value, map);
    } else {
      map[entry.first.Scalar()] = std::move(value);
    }
  }
  return map;
}

}  // namespace

absl::StatusOr<Json> ParseYaml(const std::string& text) {
  try {
    int values = 0;
    // YAML allows lines that end in a lone CR, which yaml-cpp does not know.
    return Convert(YAML::Load(text.contains('\n') ? text : absl::StrReplaceAll(text, {{"\r", "\n"}})), 0, values);
  } catch (const YAML::Exception& error) {
    return Invalid("line ", error.mark.line + 1, ": not valid YAML: ", error.msg);
  }
}

}  // namespace spark_operator
