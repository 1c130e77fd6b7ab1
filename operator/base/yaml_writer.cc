#include <algorithm>

#include <nlohmann/json.hpp>
#include <yaml-cpp/emitter.h>

#include "absl/strings/ascii.h"
#include "operator/base/yaml.h"
#include "operator/base/yaml_scalar.h"

namespace spark_operator {
namespace {

void EmitText(const std::string& text, YAML::Emitter& out) {
  const bool printable = std::ranges::all_of(text, [](char c) { return absl::ascii_isprint(c) || c == '\n'; });
  const bool lines = printable && text.ends_with('\n') && !text.ends_with("\n\n") && absl::ascii_isgraph(text[0]);
  // Some readers know dates and base 60, so whatever begins like a number is quoted.
  const bool plain =
      printable && (absl::ascii_isalpha(text[0]) || text[0] == '/') && ResolvePlainScalar(text).is_string();
  if (lines) {
    out << YAML::Literal << text.substr(0, text.size() - 1);
  } else {
    out << (plain ? YAML::Auto : YAML::DoubleQuoted) << text;
  }
}

void Emit(const Json& value, YAML::Emitter& out) {
  if (value.is_structured() && value.empty()) out << YAML::Flow;
  if (value.is_object()) {
    out << YAML::BeginMap;
    for (const auto& [key, item] : value.get_ref<const Json::object_t&>()) {
      EmitText(key, out);
      Emit(item, out);
    }
    out << YAML::EndMap;
  } else if (value.is_array()) {
    out << YAML::BeginSeq;
    for (const Json& item : value) Emit(item, out);
    out << YAML::EndSeq;
  } else if (value.is_string()) {
    EmitText(Text(value), out);
  } else if (value.is_null()) {
    out << YAML::Null;
  } else {
    out << Dump(value);
  }
}

}  // namespace

std::string WriteYaml(const Json& value) {
  YAML::Emitter out;
  // Otherwise yaml-cpp writes characters that other readers refuse, or take for the end of a line.
  out.SetOutputCharset(YAML::EscapeNonAscii);
  Emit(value, out);
  return std::string(out.c_str(), out.size()) + "\n";
}

}  // namespace spark_operator
