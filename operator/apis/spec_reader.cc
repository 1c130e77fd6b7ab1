#include "operator/apis/spec_reader.h"

namespace spark_operator::apis {

Json* SpecReader::SchemaOf(std::string_view key) {
  return schema_ == nullptr ? nullptr : &(*schema_)["properties"][key];
}

void SpecReader::SetType(Json* schema, const char* type) {
  if (schema != nullptr) (*schema)["type"] = type;
}

void SpecReader::ReadValue(const Json& value, std::string& out, Json* schema) {
  SetType(schema, "string");
  if (value.is_string()) out = Text(value);
}

void SpecReader::ReadValue(const Json& value, bool& out, Json* schema) {
  SetType(schema, "boolean");
  if (value.is_boolean()) out = IsTrue(value);
}

void SpecReader::ReadValue(const Json& value, int64_t& out, Json* schema) {
  SetType(schema, "integer");
  out = Integer(value).value_or(out);
}

void SpecReader::ReadValue(const Json& value, double& out, Json* schema) {
  SetType(schema, "number");
  if (value.is_number()) out = value.get<double>();
}

void SpecReader::ReadValue(const Json& value, Json& out, Json* schema) {
  SetType(schema, "embedded");
  out = value;
}

}  // namespace spark_operator::apis
