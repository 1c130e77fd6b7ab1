// A parsed YAML or JSON document that knows the line of each value, and the builder that both parsers feed.
#pragma once

#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "operator/base/json.h"

namespace spark_operator {

// The line of a value in its file, with those of its fields or items.
struct Location {
  std::string key;  // The value's key in its parent, or its index in a list.
  int line = 0;
  std::vector<Location> children;

  // The line of the field that `text` begins with, as in "spec.list[0].map[a.b]: ...", or else of its nearest parent.
  int LineOf(std::string_view text) const;
};

struct Document {
  Json value;
  Location location;
  std::vector<Location> repeated_keys;  // `value` holds the last of each.
};

// Thrown through a parser, to stop it at once.
struct DocumentError : std::runtime_error {
  DocumentError(int line, const std::string& problem) : runtime_error(problem), line(line) {}
  int line;
};

// The size of what has been built so far, with aliases expanded.
struct DocumentSize {
  size_t values = 0;
  size_t bytes = 0;

  void operator+=(const DocumentSize& other) {
    values += other.values;
    bytes += other.bytes;
  }
};

class DocumentBuilder {
 public:
  static constexpr size_t kMaxDepth = 100;
  static constexpr size_t kMaxValues = 200'000;
  static constexpr size_t kMaxBytes = 3 << 20;  // The API server's limit on a request.
  // A file may hold ten times as much, so that many small documents cannot expand without end either.
  static bool IsFull(const DocumentSize& file) { return file.values > 10 * kMaxValues || file.bytes > 10 * kMaxBytes; }

  explicit DocumentBuilder(DocumentSize* file) : file_(file) {}

  // A finished value, kept so that a YAML alias can repeat it.
  struct Node {
    Json value;
    Location location;
    DocumentSize size = {.values = 1};
    size_t depth = 0;
  };

  static DocumentError TooDeep(int line);
  static DocumentError TooLarge(int line);

  bool expects_key() const { return !open_.empty() && open_.back().node.value.is_object() && !open_.back().has_key; }

  // All of these throw DocumentError past a limit. With `merges`, the next value's keys go into the open map.
  void Key(std::string key, int line, bool merges = false);
  void Scalar(Json value, int line);
  void Open(Json empty, int line);
  // `copy`, if given, receives the finished value.
  void Close(Node* copy = nullptr);
  void Repeat(const Node& node, int line);

  Document Finish() && { return std::move(document_); }

 private:
  struct Frame {
    Node node;
    Location key;
    bool has_key = false;
    bool merges = false;
    std::set<std::string> merged_keys;
  };

  void Count(DocumentSize& total, DocumentSize more, size_t depth, int line);
  void Attach(Node node);
  static void Merge(const Json& map, const Location& location, Frame& into);

  std::vector<Frame> open_;
  Document document_;
  DocumentSize* file_;
  DocumentSize built_;
  DocumentSize anchored_;  // Counted apart, since each anchor keeps a full copy, also inside another.
};

}  // namespace spark_operator
