#include "operator/schema/check.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "absl/strings/str_join.h"
#include "operator/base/quantity.h"
#include "operator/base/status.h"
#include "operator/base/suggest.h"

namespace spark_operator::schema {
namespace {

using Kind = Finding::Kind;

std::string Child(const std::string& field, std::string_view name) {
  return absl::StrCat(field, field.empty() ? "" : ".", name);
}

// What the value should have been, or nothing if it fits.
std::string_view Mismatch(const Json& value, const Json& schema) {
  const std::string& type = Text(At(schema, "type"));
  if (type == "object") return value.is_object() ? "" : schema.contains("additionalProperties") ? "a map" : "an object";
  if (type == "array") return value.is_array() ? "" : "a list";
  if (type == "boolean") return value.is_boolean() ? "" : "true or false";
  if (type == "integer") {
    const bool too_large = value.is_number_unsigned() && value.get<uint64_t>() > INT64_MAX;
    return value.is_number_integer() && !too_large ? "" : "a whole number";
  }
  if (type == "number") return value.is_number() ? "" : "a number";
  if (type == "string") return value.is_string() ? "" : value.is_structured() ? "text" : "text; put it in quotes";
  if (At(schema, "format") == "quantity") {
    return value.is_number() || ParseQuantity(Text(value)) ? "" : "a quantity, as in 2, 500m or 4Gi";
  }
  if (IsTrue(At(schema, "x-kubernetes-int-or-string"))) {
    return value.is_string() || value.is_number_integer() ? "" : "a whole number or text";
  }
  return "";
}

// A field that is known one level down was probably indented too little.
std::string Advice(const std::string& name, const Json& properties) {
  std::vector<std::string> names;
  for (const auto& [known, schema] : properties.get_ref<const Json::object_t&>()) {
    if (At(schema, "properties").contains(name)) return absl::StrCat("; did you mean \"", known, ".", name, "\"?");
    names.push_back(known);
  }
  return DidYouMean(name, names);
}

void Visit(const Json& value, const Json& schema, const std::string& field, std::vector<Finding>& findings);

void VisitObject(const Json& value, const Json& schema, const std::string& field, std::vector<Finding>& findings) {
  const Json& properties = At(schema, "properties");
  for (const auto& [name, item] : value.get_ref<const Json::object_t&>()) {
    if (item.is_null()) continue;
    if (properties.is_null()) {
      Visit(item, At(schema, "additionalProperties"), absl::StrCat(field, "[", name, "]"), findings);
    } else if (properties.contains(name)) {
      Visit(item, At(properties, name), Child(field, name), findings);
    } else {
      findings.push_back({Kind::kUnknownField, Child(field, name) + ": unknown field" + Advice(name, properties)});
    }
  }
  for (const Json& name : Items(At(schema, "required"))) {
    if (At(value, Text(name)).is_null() && At(schema, "properties", Text(name), "default").is_null())
      findings.push_back({Kind::kInvalid, Child(field, Text(name)) + ": is required"});
  }
}

void Visit(const Json& value, const Json& schema, const std::string& field, std::vector<Finding>& findings) {
  if (schema.is_null()) return;
  if (const std::string_view wanted = Mismatch(value, schema); !wanted.empty()) {
    const bool scalars = !value.is_structured() && At(schema, "type") != "object" && At(schema, "type") != "array";
    findings.push_back({scalars ? Kind::kWrongScalar : Kind::kInvalid, absl::StrCat(field, ": must be ", wanted)});
    return;
  }
  if (const std::vector<Json>& choices = Items(At(schema, "enum"));
      !choices.empty() && !std::ranges::contains(choices, value)) {
    std::vector<std::string> allowed;
    for (const Json& choice : choices) {
      if (choice.is_string()) allowed.push_back(Text(choice));
    }
    findings.push_back({Kind::kInvalid, absl::StrCat(field, ": must be one of ", absl::StrJoin(allowed, ", "),
                                                     DidYouMean(Text(value), allowed))});
  }
  if (const Json& least = At(schema, "minimum"); value.is_number() && least.is_number() && value < least)
    findings.push_back({Kind::kInvalid, absl::StrCat(field, ": must be at least ", Dump(least))});
  if (const Json& most = At(schema, "maximum"); value.is_number() && most.is_number() && value > most)
    findings.push_back({Kind::kInvalid, absl::StrCat(field, ": must be at most ", Dump(most))});
  if (value.is_object()) VisitObject(value, schema, field, findings);
  size_t index = 0;
  for (const Json& item : Items(value))
    Visit(item, At(schema, "items"), absl::StrCat(field, "[", index++, "]"), findings);
}

}  // namespace

std::vector<Finding> Check(const Json& value, const Json& schema, const std::string& field) {
  std::vector<Finding> findings;
  if (!value.is_null()) Visit(value, schema, field, findings);
  return findings;
}

void DropUnknown(Json& value, const Json& schema) {
  if (value.is_array()) {
    for (Json& item : value) DropUnknown(item, At(schema, "items"));
  }
  const Json& properties = At(schema, "properties");
  if (!value.is_object() || properties.is_null()) return;
  auto& fields = value.get_ref<Json::object_t&>();
  std::erase_if(fields, [&](const auto& field) { return !properties.contains(field.first); });
  for (auto& [name, item] : fields) DropUnknown(item, At(properties, name));
}

absl::Status RequireShape(const Json& value, const Json& schema, const std::string& field) {
  for (const Finding& finding : Check(value, schema, field)) {
    if (finding.kind != Kind::kUnknownField) return Invalid(finding.text);
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::schema
