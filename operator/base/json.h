// Reading JSON of unknown shape without exceptions: a missing or mistyped value reads as empty.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace spark_operator {

using Json = nlohmann::json;
using StringMap = std::map<std::string, std::string, std::less<>>;

// The value under the given keys, or null.
const Json& At(const Json& value, std::string_view key);
template <typename... Keys>
const Json& At(const Json& value, std::string_view key, std::string_view next, const Keys&... rest) {
  return At(At(value, key), next, rest...);
}

// The value at a dotted path such as "spec.driver", or null.
const Json& AtPath(const Json& value, std::string_view path);
// The first item whose `field` is `text`, or null.
const Json& FindItem(const Json& list, std::string_view field, std::string_view text);

const std::string& Text(const Json& value);
bool IsTrue(const Json& value);
std::optional<int64_t> Integer(const Json& value);
std::optional<absl::Time> Timestamp(const Json& value);
const std::vector<Json>& Items(const Json& value);
std::vector<std::string> TextList(const Json& value);
StringMap TextMap(const Json& value);

// RFC 3339 in UTC, as Kubernetes' Time (whole seconds) and MicroTime.
std::string FormatTimestamp(absl::Time time);
std::string FormatPreciseTimestamp(absl::Time time);

// The value under `key`, or the empty string.
const std::string& Lookup(const StringMap& map, std::string_view key);

absl::StatusOr<Json> ParseJson(std::string_view text);

// Compact JSON. Bytes that are not UTF-8 become U+FFFD.
std::string Dump(const Json& value);

// Removes the keys whose value is null, at every depth, as the API server does.
void DropNulls(Json& value);

// The RFC 7386 patch that turns the object `from` into the object `to`. Empty if they are the same.
Json MergePatchBetween(const Json& from, const Json& to);

}  // namespace spark_operator
