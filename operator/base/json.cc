#include "operator/base/json.h"

#include <algorithm>
#include <limits>

#include <nlohmann/json.hpp>

#include "absl/strings/str_split.h"

namespace spark_operator {
namespace {

const Json kNull;
const std::string kNoText;
const std::vector<Json> kNoItems;

}  // namespace

const Json& At(const Json& value, std::string_view key) {
  const auto found = value.find(key);
  return found == value.end() ? kNull : *found;
}

const Json& AtPath(const Json& value, std::string_view path) {
  const Json* found = &value;
  for (const std::string_view key : absl::StrSplit(path, '.')) found = &At(*found, key);
  return *found;
}

const Json& FindItem(const Json& list, std::string_view field, std::string_view text) {
  for (const Json& item : Items(list)) {
    if (Text(At(item, field)) == text) return item;
  }
  return kNull;
}

const std::string& Text(const Json& value) { return value.is_string() ? value.get_ref<const std::string&>() : kNoText; }

bool IsTrue(const Json& value) { return value.is_boolean() && value.get<bool>(); }

std::optional<int64_t> Integer(const Json& value) {
  if (value.is_number_unsigned()) {
    return static_cast<int64_t>(std::min<uint64_t>(value.get<uint64_t>(), std::numeric_limits<int64_t>::max()));
  }
  if (value.is_number_integer()) return value.get<int64_t>();
  return std::nullopt;
}

std::optional<absl::Time> Timestamp(const Json& value) {
  absl::Time time;
  if (!value.is_string() || !absl::ParseTime(absl::RFC3339_full, Text(value), &time, nullptr)) return std::nullopt;
  return time;
}

std::string FormatTimestamp(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", time, absl::UTCTimeZone());
}

std::string FormatPreciseTimestamp(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", time, absl::UTCTimeZone());
}

const std::vector<Json>& Items(const Json& value) {
  return value.is_array() ? value.get_ref<const Json::array_t&>() : kNoItems;
}

std::vector<std::string> TextList(const Json& value) {
  std::vector<std::string> list;
  for (const Json& item : Items(value)) list.push_back(Text(item));
  return list;
}

StringMap TextMap(const Json& value) {
  StringMap map;
  if (!value.is_object()) return map;
  for (const auto& [key, item] : value.get_ref<const Json::object_t&>()) map.emplace(key, Text(item));
  return map;
}

const std::string& Lookup(const StringMap& map, std::string_view key) {
  const auto found = map.find(key);
  return found == map.end() ? kNoText : found->second;
}

std::string Dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

void DropNulls(Json& value) {
  if (value.is_object())
    std::erase_if(value.get_ref<Json::object_t&>(), [](const auto& entry) { return entry.second.is_null(); });
  if (!value.is_structured()) return;
  for (Json& item : value) DropNulls(item);
}

Json MergePatchBetween(const Json& from, const Json& to) {
  Json patch = Json::object();
  if (from.is_object()) {
    for (const auto& [key, old] : from.get_ref<const Json::object_t&>()) {
      if (!old.is_null() && At(to, key).is_null()) patch[key] = nullptr;
    }
  }
  if (!to.is_object()) return patch;
  for (const auto& [key, wanted] : to.get_ref<const Json::object_t&>()) {
    const Json& old = At(from, key);
    if (old.is_object() && wanted.is_object()) {
      if (Json nested = MergePatchBetween(old, wanted); !nested.empty()) patch[key] = std::move(nested);
    } else if (old != wanted) {
      patch[key] = wanted;
    }
  }
  return patch;
}

}  // namespace spark_operator
