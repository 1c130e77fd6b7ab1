// Parses only the parts of a JSON text that its reader needs, through nlohmann's SAX interface.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "operator/base/json.h"

namespace spark_operator {

// Names a whole field or, with `within`, some of its fields. On a list, `within` applies to each item.
struct JsonField {
  std::string_view key;
  std::vector<JsonField> within;
  bool keeps_text = false;  // A skipped object or list is not left out, but becomes a string that holds its JSON.
};
using JsonFields = std::vector<JsonField>;

struct JsonFilter {
  enum class Action { kKeep, kDrop, kStop };

  // These are left out of the result. Inside them, only brackets and quotes have to balance.
  const JsonFields* skipped_fields = nullptr;
  // Called for each complete object that is `depth` levels down and is the field `key`, or an item of it.
  // `root` is what has been parsed so far. kDrop replaces the object with null, and kStop returns `root` as it is.
  std::function<Action(const Json& object, const Json& root)> inspect;
  size_t depth = 0;
  std::string_view key;
};

// Anything deeper reads as null, since copying and printing a tree recurse. The API server accepts 10,000 levels.
inline constexpr size_t kMaxJsonDepth = 200;

// Fails with kDataLoss. The message never quotes the text, which may hold a secret.
absl::StatusOr<Json> ParseJson(std::string_view text, const JsonFilter& filter);

}  // namespace spark_operator
