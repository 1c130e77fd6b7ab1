#include "operator/base/document.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace spark_operator {

int Place::LineOf(std::string_view text) const {
  const Place* best = nullptr;
  for (const Place& child : children) {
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
  map.piece.size.bytes += key.size();
  map.key = {.key = std::move(key), .line = line};
  map.has_key = true;
  map.merges = merges;
}

void DocumentBuilder::Scalar(Json value, int line) {
  const Size size = {1, Text(value).size()};
  Count(built_, size, 0, line);
  Attach({.value = std::move(value), .place = {.line = line}, .size = size});
}

void DocumentBuilder::Open(Json empty, int line) {
  if (expects_key()) throw DocumentError(line, "a key must be plain text; quote a value that begins with { or [");
  Count(built_, {.values = 1}, 1, line);
  open_.push_back({.piece = {.value = std::move(empty), .place = {.line = line}, .depth = 1}});
}

void DocumentBuilder::Close(Piece* copy) {
  Piece piece = std::move(open_.back().piece);
  open_.pop_back();
  if (copy != nullptr) {
    Count(anchored_, piece.size, 0, piece.place.line);
    *copy = piece;
  }
  Attach(std::move(piece));
}

void DocumentBuilder::Repeat(const Piece& piece, int line) {
  if (expects_key()) throw DocumentError(line, "a key must be plain text");
  Count(built_, piece.size, piece.depth, line);
  Attach(piece);
}

void DocumentBuilder::Count(Size& total, Size more, size_t depth, int line) {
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

void DocumentBuilder::Attach(Piece piece) {
  if (open_.empty()) {
    document_.value = std::move(piece.value);
    document_.place = std::move(piece.place);
    return;
  }
  Frame& frame = open_.back();
  Piece& parent = frame.piece;
  parent.size += piece.size;
  parent.depth = std::max(parent.depth, piece.depth + 1);
  frame.has_key = false;
  if (parent.value.is_array()) {
    piece.place.key = absl::StrCat(parent.value.size());
    parent.value.push_back(std::move(piece.value));
  } else if (!frame.merges) {
    const std::string& key = frame.key.key;
    if (parent.value.contains(key) && frame.merged_keys.erase(key) == 0) document_.repeated_keys.push_back(frame.key);
    piece.place.key = key;
    piece.place.line = frame.key.line;
    parent.value[key] = std::move(piece.value);
  } else {
    // Of several maps the first wins.
    for (size_t i = Items(piece.value).size(); i-- > 0;) Merge(piece.value[i], piece.place.children[i], frame);
    if (!piece.value.is_array()) Merge(piece.value, piece.place, frame);
    return;
  }
  parent.place.children.push_back(std::move(piece.place));
}

// As in kubectl, and against YAML's specification, a merge overrides the keys that stand before it.
void DocumentBuilder::Merge(const Json& map, const Place& place, Frame& into) {
  if (!map.is_object()) throw DocumentError(into.key.line, "<< takes a map, or a list of maps");
  into.piece.value.update(map);
  for (const Place& child : place.children) {
    into.merged_keys.insert(child.key);
    into.piece.place.children.push_back(child);
  }
}

}  // namespace spark_operator
