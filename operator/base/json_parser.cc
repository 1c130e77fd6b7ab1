#include "operator/base/json_parser.h"

#include <algorithm>
#include <iterator>

#include <nlohmann/json.hpp>

namespace spark_operator {
namespace {

// The parser's place in the text. The SAX handler shares it, to move the parser past a value that nobody reads.
class TextCursor {
 public:
  // A single-pass iterator, as over a stream: its copies share the cursor's position.
  struct Iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    char operator*() const { return **position; }
    Iterator& operator++() {
      ++*position;
      return *this;
    }
    bool operator==(const Iterator& other) const { return *position == *other.position; }

    const char** position;
  };

  explicit TextCursor(std::string_view text) : next_(text.begin()), end_(text.end()) {}

  Iterator begin() { return {&next_}; }
  Iterator end() { return {&end_}; }

  // Call it just after an opening bracket. The parser then finds the object or list empty, or the text at its end.
  // Returns what it skipped, with both brackets.
  std::string_view SkipToClosingBracket() {
    const char* opening = next_ - 1;
    const char* at = next_;
    for (size_t depth = 1; at != end_; ++at) {
      if (*at == '"') {
        at = ClosingQuote(at);
        if (at == end_) break;
      } else if (*at == '{' || *at == '[') {
        ++depth;
      } else if ((*at == '}' || *at == ']') && --depth == 0) {
        break;
      }
    }
    next_ = at;
    return {opening, at == end_ ? at : at + 1};
  }

 private:
  const char* ClosingQuote(const char* opening) const {
    const char* at = opening + 1;
    while (at != end_ && *at != '"') at += *at == '\\' && at + 1 != end_ ? 2 : 1;
    return at;
  }

  const char* next_;
  const char* end_;
};

// The SAX handler that builds the filtered tree. A method that returns false ends the parse.
class TreeBuilder {
 public:
  TreeBuilder(const JsonFilter* filter, TextCursor* cursor)
      : filter_(*filter), cursor_(*cursor), next_{&root_, filter->skipped_fields} {
    open_.reserve(16);
  }

  bool null() { return Scalar(nullptr); }
  bool boolean(bool value) { return Scalar(value); }
  bool number_integer(int64_t value) { return Scalar(value); }
  bool number_unsigned(uint64_t value) { return Scalar(value); }
  bool number_float(double value, const std::string& /*text*/) { return Scalar(value); }
  // Copied, since a move would make the parser grow a new buffer for each string.
  bool string(const std::string& value) { return Scalar(value); }
  bool start_object(size_t /*size*/) { return Open(Json::value_t::object); }
  bool start_array(size_t /*size*/) { return Open(Json::value_t::array); }
  bool end_object() { return Close(); }
  bool end_array() { return Close(); }
  static bool binary(const Json::binary_t& /*value*/) { return false; }
  static bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& /*error*/) {
    return false;
  }

  bool key(const std::string& name) {
    const Slot& parent = open_.back();
    const JsonField* skipped = FindField(parent.skipped_fields, name);
    const bool is_skipped = skipped != nullptr && skipped->within.empty();
    if (is_skipped && !skipped->keeps_text) {
      next_ = {};
      return true;
    }
    auto& fields = parent.value->get_ref<Json::object_t&>();
    const auto field = fields.try_emplace(fields.end(), name);  // Most keys come in order.
    next_ = is_skipped ? Slot{.text = &field->second}
                       : Slot{&field->second, skipped != nullptr ? &skipped->within : nullptr, field->first};
    return true;
  }

  bool stopped() const { return stopped_; }
  Json TakeRoot() { return std::move(root_); }

 private:
  // Where a value goes.
  struct Slot {
    Json* value = nullptr;  // Null if the value is skipped.
    const JsonFields* skipped_fields = nullptr;
    std::string_view key;  // A list's items have the list's.
    Json* text = nullptr;  // Where a skipped value's text goes, if that is kept.
  };

  static const JsonField* FindField(const JsonFields* fields, std::string_view key) {
    if (fields == nullptr) return nullptr;
    const auto field = std::ranges::find(*fields, key, &JsonField::key);
    return field == fields->end() ? nullptr : &*field;
  }

  Slot NextSlot() {
    if (open_.empty() || !open_.back().value->is_array()) return next_;
    const Slot& list = open_.back();
    return {&list.value->get_ref<Json::array_t&>().emplace_back(), list.skipped_fields, list.key};
  }

  template <typename T>
  bool Scalar(const T& value) {
    if (Json* slot = NextSlot().value) *slot = value;
    return true;
  }

  bool Open(Json::value_t type) {
    Slot slot = NextSlot();
    if (slot.value != nullptr && open_.size() == kMaxJsonDepth) *std::exchange(slot.value, nullptr) = nullptr;
    if (slot.value == nullptr) {
      const std::string_view text = cursor_.SkipToClosingBracket();
      if (slot.text != nullptr) *slot.text = text;
    } else {
      *slot.value = type;
    }
    open_.push_back(slot);
    return true;
  }

  bool Close() {
    const Slot closed = open_.back();
    open_.pop_back();
    const bool is_inspected = filter_.inspect && open_.size() == filter_.depth && closed.key == filter_.key &&
                              closed.value != nullptr && closed.value->is_object();
    if (!is_inspected) return true;
    const JsonFilter::Action action = filter_.inspect(*closed.value, root_);
    if (action == JsonFilter::Action::kDrop) *closed.value = nullptr;
    stopped_ = action == JsonFilter::Action::kStop;
    return !stopped_;
  }

  const JsonFilter& filter_;
  TextCursor& cursor_;
  Json root_;
  std::vector<Slot> open_;  // The objects and lists that have begun and not ended, outermost first.
  Slot next_;               // For the value of the last key.
  bool stopped_ = false;
};

}  // namespace

absl::StatusOr<Json> ParseJson(std::string_view text, const JsonFilter& filter) {
  TextCursor cursor(text);
  TreeBuilder builder(&filter, &cursor);
  // nlohmann takes a NUL for the end of the text, and would ignore what follows.
  const bool is_valid = Json::sax_parse(cursor.begin(), cursor.end(), &builder) && !text.contains('\0');
  if (!is_valid && !builder.stopped()) return absl::DataLossError("malformed JSON");
  return builder.TakeRoot();
}

absl::StatusOr<Json> ParseJson(std::string_view text) { return ParseJson(text, {}); }

}  // namespace spark_operator
