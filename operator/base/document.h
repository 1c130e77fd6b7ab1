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

// Has the shape of the value that it describes.
struct Place {
  std::string key;  // In its parent. An index, in a list.
  int line = 0;
  std::vector<Place> children;

  // The line of the field that `text` begins with, as in "spec.list[0].map[a.b]: ...", or else of its nearest parent.
  int LineOf(std::string_view text) const;
};

struct Document {
  Json value;
  Place place;
  std::vector<Place> repeated_keys;  // Of two equal keys the later has won.
};

// Thrown through a parser, to stop it at once.
struct DocumentError : std::runtime_error {
  DocumentError(int line, const std::string& problem) : runtime_error(problem), line(line) {}
  int line;
};

// What has been built so far, with aliases expanded.
struct Size {
  size_t values = 0;
  size_t bytes = 0;

  void operator+=(const Size& other) {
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
  static bool IsFull(const Size& file) { return file.values > 10 * kMaxValues || file.bytes > 10 * kMaxBytes; }

  explicit DocumentBuilder(Size* file) : file_(file) {}

  // A finished value, with what it takes to repeat it.
  struct Piece {
    Json value;
    Place place;
    Size size = {.values = 1};
    size_t depth = 0;
  };

  static DocumentError TooDeep(int line);
  static DocumentError TooLarge(int line);

  bool expects_key() const { return !open_.empty() && open_.back().piece.value.is_object() && !open_.back().has_key; }

  // All of these throw DocumentError past a limit. With `merges`, the next value's keys go into the open map.
  void Key(std::string key, int line, bool merges = false);
  void Scalar(Json value, int line);
  void Open(Json empty, int line);
  // `copy`, if given, receives the finished value.
  void Close(Piece* copy = nullptr);
  void Repeat(const Piece& piece, int line);

  Document Finish() && { return std::move(document_); }

 private:
  struct Frame {
    Piece piece;
    Place key;
    bool has_key = false;
    bool merges = false;
    std::set<std::string> merged_keys;
  };

  void Count(Size& total, Size more, size_t depth, int line);
  void Attach(Piece piece);
  static void Merge(const Json& map, const Place& place, Frame& into);

  std::vector<Frame> open_;
  Document document_;
  Size* file_;
  Size built_;
  Size anchored_;  // Anchors within anchors are each kept whole.
};

}  // namespace spark_operator
