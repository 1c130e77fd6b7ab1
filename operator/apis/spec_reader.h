// Decoding a spec into a struct. The struct has a method `void Read(SpecReader& in)` with one line for each field:
//
//   in("mainClass", main_class);
//
// The same method describes what it reads, so that a test can compare its keys and types with the CRD.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <nlohmann/json.hpp>

#include "operator/base/json.h"

namespace spark_operator::apis {

// Never fails. A member keeps its default if its field is absent or has the wrong type, except that an optional string
// or struct is set by any value but null. A Json member is for an embedded Kubernetes type, and is copied unchecked.
class SpecReader {
 public:
  template <typename Spec>
  static Spec Decode(const Json& json) {
    Spec spec;
    ReadValue(json, spec, nullptr);
    return spec;
  }

  // The fields that Spec reads, as an OpenAPI schema. Two more types occur: "embedded" and "ignored".
  template <typename Spec>
  static Json Describe() {
    Spec spec;
    Json schema;
    ReadValue(Json(), spec, &schema);
    return schema;
  }

  template <typename T>
  void operator()(std::string_view key, T& member) {
    ReadValue(At(object_, key), member, SchemaOf(key));
  }

  // For a field that the CRD accepts and nothing uses.
  void Ignore(std::string_view key) { SetType(SchemaOf(key), "ignored"); }

  // These two are for advice, which is also given on a manifest with wrong types and unknown fields.
  bool Has(std::string_view key) {
    SchemaOf(key);
    return !At(object_, key).is_null();
  }
  const Json& json() const { return object_; }

 private:
  // `schema` is null, except within Describe.
  SpecReader(const Json& object, Json* schema) : object_(object), schema_(schema) {}

  Json* SchemaOf(std::string_view key);
  static void SetType(Json* schema, const char* type);

  static void ReadValue(const Json& value, std::string& out, Json* schema);
  static void ReadValue(const Json& value, bool& out, Json* schema);
  static void ReadValue(const Json& value, int64_t& out, Json* schema);
  static void ReadValue(const Json& value, double& out, Json* schema);
  static void ReadValue(const Json& value, Json& out, Json* schema);

  template <typename T>
  static void ReadValue(const Json& value, std::optional<T>& out, Json* schema) {
    if (schema != nullptr || Holds<T>(value)) ReadValue(value, out.emplace(), schema);
  }

  template <typename T>
  static void ReadValue(const Json& value, std::vector<T>& out, Json* schema) {
    SetType(schema, "array");
    if (schema != nullptr) ReadValue(value, out.emplace_back(), &(*schema)["items"]);
    for (const Json& item : Items(value)) {
      // Other items keep their place, since errors name them by index.
      if (!std::is_arithmetic_v<T> || Holds<T>(item)) ReadValue(item, out.emplace_back(), nullptr);
    }
  }

  template <typename T>
  static void ReadValue(const Json& value, std::map<std::string, T, std::less<>>& out, Json* schema) {
    SetType(schema, "object");
    if (schema != nullptr) ReadValue(value, out[""], &(*schema)["additionalProperties"]);
    if (!value.is_object()) return;
    for (const auto& [key, item] : value.get_ref<const Json::object_t&>()) ReadValue(item, out[key], nullptr);
  }

  template <typename Struct>
  static void ReadValue(const Json& value, Struct& out, Json* schema) {
    SetType(schema, "object");
    SpecReader reader(value, schema);
    out.Read(reader);
  }

  template <typename T>
  static bool Holds(const Json& value) {
    if (std::is_same_v<T, bool>) return value.is_boolean();
    if (std::is_same_v<T, int64_t>) return value.is_number_integer();
    if (std::is_same_v<T, double>) return value.is_number();
    return !value.is_null();
  }

  const Json& object_;
  Json* schema_;
};

}  // namespace spark_operator::apis
