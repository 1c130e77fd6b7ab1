// Structs of whole numbers as JSON, from a table of their keys.
#pragma once

#include <algorithm>
#include <cstdint>

#include <nlohmann/json.hpp>

#include "operator/base/json.h"

namespace spark_operator::apis {

template <typename Struct>
struct IntegerField {
  const char* key;
  int64_t Struct::* member;
  int64_t most = INT32_MAX;
};

// Leaves out what is zero.
template <typename Struct, size_t N>
Json EncodeIntegers(const Struct& value, const IntegerField<Struct> (&fields)[N]) {
  Json json = Json::object();
  for (const IntegerField<Struct>& field : fields) {
    if (value.*field.member != 0) json[field.key] = value.*field.member;
  }
  return json;
}

template <typename Struct, size_t N>
Struct DecodeIntegers(const Json& json, const IntegerField<Struct> (&fields)[N]) {
  Struct value;
  for (const IntegerField<Struct>& field : fields)
    value.*field.member = std::clamp<int64_t>(Integer(At(json, field.key)).value_or(0), 0, field.most);
  return value;
}

}  // namespace spark_operator::apis
