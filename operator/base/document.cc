#include "operator/base/document.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace spark_operator {

int Location::LineOf(std::string_view text) const {
  const Location* best = nullptr;
  for (const Location& child : children) {
    if (!text.starts_with(child.key)) continue;
    const std::string_view rest = text.substr(child.key.size());
    // Keys may hold dots, so the longest wins.
    const bool whole = rest.empty() || std::string_view(".[]: ").contains(rest[0]);
    if (whole && (best == nullptr || child.key.size() >= best->key.size())) best = &child;
  }
  if (best == nullptr) return line;
  text.remove_prefix(best->key.size());
  if (text.starts_with(']')) text.remove_prefix(1);
  return text.starts_with('.') || text.starts_with('[') ? best->LineOf(text.substr(1)) : best->line;
}

void DocumentBuilder::Key(std::string key, int line, bool merges) {
  Count(built_, {.bytes = key.size()}, 0, line);
  Frame& map = open_.back();
  map.node.size.bytes += key.size();
  map.key = {.key = std::move(key), .line = line};
  map.has_key = true;
  map.merges = merges;
}

void DocumentBuilder::Scalar(Json value, int line) {
  const DocumentSize size = {1, Text(value).size()};
  Count(built_, size, 0, line);
  Attach({.value = std::move(value), .location = {.line = line}, .size = size});
}

void DocumentBuilder::Open(Json empty, int line) {
  if (expects_key()) throw DocumentError(line, "a key must be plain text; quote a value that begins with { or [");
  Count(built_, {.values = 1}, 1, line);
  open_.push_back({.node = {.value = std::move(empty), .location = {.line = line}, .depth = 1}});
}

void DocumentBuilder::Close(Node* copy) {
  Node node = std::move(open_.back().node);
  open_.pop_back();
  if (copy != nullptr) {
    Count(anchored_, node.size, 0, node.location.line);
    *copy = node;
  }
  Attach(std::move(node));
}

void DocumentBuilder::Repeat(const Node& node, int line) {
  if (expects_key()) throw DocumentError(line, "a key must be plain text");
  Count(built_, node.size, node.depth, line);
  Attach(node);
}

void DocumentBuilder::Count(DocumentSize& total, DocumentSize more, size_t depth, int line) {
  total += more;
  *file_ += more;
  if (open_.size() + depth > kMaxDepth) throw TooDeep(line);
  if (total.values > kMaxValues || total.bytes > kMaxBytes || IsFull(*file_)) throw TooLarge(line);
}

DocumentError DocumentBuilder::TooDeep(int line) {
  return {line, absl::StrCat("too deeply nested: the limit is ", kMaxDepth, " levels")};
}

DocumentError DocumentBuilder::TooLarge(int line) {
  return {line, absl::StrCat("too large: the limit is ", kMaxValues, " values and ", kMaxBytes >> 20,
                             " MiB for a document, with aliases expanded, and ten times that for a file")};
}

void DocumentBuilder::Attach(Node node) {
  if (open_.empty()) {
    document_.value = std::move(node.value);
    document_.location = std::move(node.location);
    return;
  }
  Frame& frame = open_.back();
  Node& parent = frame.node;
  parent.size += node.size;
  parent.depth = std::max(parent.depth, node.depth + 1);
  frame.has_key = false;
  if (parent.value.is_array()) {
    node.location.key = absl::StrCat(parent.value.size());
    parent.value.push_back(std::move(node.value));
  } else if (!frame.merges) {
    const std::string& key = frame.key.key;
    if (parent.value.contains(key) && frame.merged_keys.erase(key) == 0) document_.repeated_keys.push_back(frame.key);
    node.location.key = key;
    node.location.line = frame.key.line;
    parent.value[key] = std::move(node.value);
  } else {
    // Of several maps the first wins.
    for (size_t i = Items(node.value).size(); i-- > 0;) Merge(node.value[i], node.location.children[i], frame);
    if (!node.value.is_array()) Merge(node.value, node.location, frame);
    return;
  }
  parent.location.children.push_back(std::move(node.location));
}

// As in kubectl, and against YAML's specification, a merge overrides the keys that stand before it.
void DocumentBuilder::Merge(const Json& map, const Location& location, Frame& into) {
  if (!map.is_object()) throw DocumentError(into.key.line, "<< takes a map, or a list of maps");
  into.node.value.update(map);
  for (const Location& child : location.children) {
    into.merged_keys.insert(child.key);
    into.node.location.children.push_back(child);
  }
}

}  // namespace spark_operator
