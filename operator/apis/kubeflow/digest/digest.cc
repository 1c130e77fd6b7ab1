#include "operator/apis/kubeflow/digest/digest.h"

#include <nlohmann/json.hpp>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "operator/apis/kubeflow/digest/v1_fields.h"
#include "operator/base/names.h"

namespace spark_operator::apis::kubeflow {
namespace {

// The type of each field, by the field's name.
using FieldTypes = absl::flat_hash_map<std::string_view, std::string_view>;

FieldTypes ParseFields(std::string_view list) {
  FieldTypes fields;
  for (const std::string_view field : absl::StrSplit(list, ' ')) {
    const std::pair<std::string_view, std::string_view> name_and_type = absl::StrSplit(field, ':');
    fields.insert(name_and_type);
  }
  return fields;
}

const FieldTypes& FieldsOf(std::string_view type) {
  static const auto types = [] {
    absl::flat_hash_map<std::string_view, FieldTypes> parsed;
    for (const auto& [name, list] : digest_v1::kTypes) parsed[name] = ParseFields(list);
    return parsed;
  }();
  return types.at(type);
}

// A value of the wrong shape is left as it is.
void DropUnlisted(Json& value, std::string_view type) {
  if (absl::ConsumePrefix(&type, "[]")) {
    if (!value.is_array()) return;
    for (Json& item : value) DropUnlisted(item, type);
  } else if (!type.empty() && value.is_object()) {
    const FieldTypes& listed = FieldsOf(type);
    auto& fields = value.get_ref<Json::object_t&>();
    std::erase_if(fields, [&](const auto& field) { return !listed.contains(field.first); });
    for (auto& [name, item] : fields) DropUnlisted(item, listed.at(name));
  }
}

void DropUnlistedInEmbedded(Json& parent) {
  static const FieldTypes embedded = ParseFields(digest_v1::kEmbedded);
  if (!parent.is_object()) return;
  for (auto& [name, value] : parent.get_ref<Json::object_t&>()) {
    if (const auto found = embedded.find(name); found != embedded.end()) DropUnlisted(value, found->second);
  }
}

void DropEmpty(Json& value) {
  if (!value.is_structured()) return;
  for (Json& item : value) DropEmpty(item);
  // Null counts as empty too.
  if (value.is_object())
    std::erase_if(value.get_ref<Json::object_t&>(), [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace

std::string DigestV1(Json spec) {
  DropUnlistedInEmbedded(spec);
  for (const char* parent : digest_v1::kParents) {
    if (spec.contains(parent)) DropUnlistedInEmbedded(spec[parent]);
  }
  if (At(spec, digest_v1::kParentList).is_array()) {
    for (Json& parent : spec[digest_v1::kParentList]) DropUnlistedInEmbedded(parent);
  }
  DropEmpty(spec);
  return HexSha256(Dump(spec)).substr(0, kDigestDigits);
}

}  // namespace spark_operator::apis::kubeflow
