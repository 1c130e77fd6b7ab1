// Parsing only as much of a JSON text as its reader needs. Building the tree costs far more than scanning the text.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "operator/base/json.h"

namespace spark_operator {

// Names a field, or with `within` some of its fields. A list stands for each of its items.
struct JsonField {
  std::string_view key;
  std::vector<JsonField> within;
};
using JsonFields = std::vector<JsonField>;

struct JsonFilter {
  enum class Action { kKeep, kDrop, kStop };

  const JsonFields* skipped_fields = nullptr;
  // Sees each finished object that is `depth` levels down and is, or is an item of, the field `key`. `whole` is what
  // has been built so far, which after kStop is the result.
  std::function<Action(const Json& object, const Json& whole)> inspect;
  size_t depth = 0;
  std::string_view key;
};

// Anything deeper reads as null, since copying and printing a tree recurse. The API server accepts 10,000 levels.
inline constexpr size_t kMaxJsonDepth = 200;

absl::StatusOr<Json> ParseJson(std::string_view text, const JsonFilter& filter);

}  // namespace spark_operator
