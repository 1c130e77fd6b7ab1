#include "operator/apis/spec_size.h"

#include <nlohmann/json.hpp>

#include "operator/base/status.h"

namespace spark_operator::apis {
namespace {

// etcd stores 1,536 KiB of one resource, and status and metadata need their share.
constexpr size_t kMaxKibibytes = 1440;
// Containers, volumes and variables are matched by name against each other.
constexpr size_t kMaxObjectsInList = 2000;

// The path within `value` to a list that is too long.
std::optional<std::string> FindLongList(const Json& value) {
  if (value.is_object()) {
    for (const auto& [key, field] : value.get_ref<const Json::object_t&>()) {
      if (const auto path = FindLongList(field)) return absl::StrCat(".", key, *path);
    }
  }
  const std::vector<Json>& items = Items(value);
  if (items.size() > kMaxObjectsInList && items.front().is_object()) return "";
  for (size_t i = 0; i < items.size(); ++i) {
    if (const auto path = FindLongList(items[i])) return absl::StrCat("[", i, "]", *path);
  }
  return std::nullopt;
}

}  // namespace

absl::Status CheckSpecSize(const Json& spec) {
  if (const auto path = FindLongList(spec))
    return Invalid("spec", *path, ": has more than ", kMaxObjectsInList, " items");
  if (Dump(spec).size() <= kMaxKibibytes << 10) return absl::OkStatus();
  return Invalid("spec: is larger than ", kMaxKibibytes, " KiB, which leaves no room for its status");
}

}  // namespace spark_operator::apis
