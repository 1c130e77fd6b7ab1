#include "operator/base/json_parser.h"

#include <algorithm>
#include <cmath>

#include <boost/json/basic_parser_impl.hpp>
#include <boost/system/system_error.hpp>
#include <nlohmann/json.hpp>

// clang-format off
// What the parser needs of <boost/json/src.hpp>, which takes a minute to compile.
#include <boost/json/detail/charconv/impl/from_chars.ipp>
#include <boost/json/detail/impl/default_resource.ipp>
#include <boost/json/detail/impl/except.ipp>
#include <boost/json/detail/impl/shared_resource.ipp>
#include <boost/json/detail/impl/stack.ipp>
#include <boost/json/impl/error.ipp>
// clang-format on

namespace spark_operator {
namespace {

using Error = boost::system::error_code;
using Piece = boost::json::string_view;

// Builds nlohmann's tree from the events of Boost's parser, which scans several times faster than nlohmann's own.
class Builder {
 public:
  static constexpr size_t max_object_size = SIZE_MAX;
  static constexpr size_t max_array_size = SIZE_MAX;
  static constexpr size_t max_key_size = SIZE_MAX;
  static constexpr size_t max_string_size = SIZE_MAX;

  // `verdicts` outlives a try, so that a second one has nothing inspected twice.
  Builder(const JsonFilter* filter, std::vector<JsonFilter::Action>* verdicts)
      : filter_(*filter), verdicts_(*verdicts), skipped_fields_(filter->skipped_fields) {
    open_.reserve(8);
  }

  bool on_object_begin(Error&) { return Open(Json::value_t::object); }
  bool on_array_begin(Error&) { return Open(Json::value_t::array); }
  bool on_object_end(size_t, Error& error) { return Close(error); }
  bool on_array_end(size_t, Error& error) { return Close(error); }
  bool on_key_part(Piece piece, size_t, Error&) { return Hold(piece); }
  bool on_string_part(Piece piece, size_t, Error&) { return Hold(piece); }
  bool on_key(Piece last, size_t, Error&) {
    if (skipped_depth_ == 0) Key(Joined(last));
    return true;
  }
  bool on_string(Piece last, size_t, Error&) { return skipped_depth_ > 0 || Scalar(Joined(last)); }
  bool on_int64(int64_t number, Piece, Error&) {
    return number < 0 ? Scalar(number) : Scalar(static_cast<uint64_t>(number));
  }
  bool on_uint64(uint64_t number, Piece, Error&) { return Scalar(number); }
  bool on_double(double number, Piece, Error& error) {
    return std::isfinite(number) ? Scalar(number) : Fail(boost::json::error::exponent_overflow, error);
  }
  bool on_bool(bool truth, Error&) { return Scalar(truth); }
  bool on_null(Error&) { return Scalar(nullptr); }
  static bool on_number_part(Piece, Error&) { return true; }
  static bool on_comment_part(Piece, Error&) { return true; }
  static bool on_comment(Piece, Error&) { return true; }
  static bool on_document_begin(Error&) { return true; }
  static bool on_document_end(Error&) { return true; }

  Json whole;
  bool stopped = false;

 private:
  struct Frame {
    Json* value;
    const JsonFields* skipped_fields;
    std::string_view key;  // A list's items have the list's.
  };

  static bool Fail(boost::json::error why, Error& error) {
    error = why;
    return false;
  }

  bool Hold(Piece piece) {
    if (skipped_depth_ == 0) held_.append(piece.data(), piece.size());
    return true;
  }

  std::string Joined(Piece last) {
    if (held_.empty()) return {last.data(), last.size()};
    Hold(last);
    return std::exchange(held_, {});
  }

  void Key(std::string key) {
    const Frame& parent = open_.back();
    skipped_fields_ = nullptr;
    if (parent.skipped_fields != nullptr) {
      if (const auto field = std::ranges::find(*parent.skipped_fields, key, &JsonField::key);
          field != parent.skipped_fields->end())
        skipped_fields_ = &field->within;
    }
    if (skipped_fields_ != nullptr && skipped_fields_->empty()) {
      slot_ = nullptr;
      return;
    }
    auto& fields = parent.value->get_ref<Json::object_t&>();
    const auto field = fields.try_emplace(fields.end(), std::move(key));  // Most keys come in order.
    key_ = field->first;
    slot_ = &field->second;
  }

  // Where the next value goes, or null if it is left out.
  Json* Slot() {
    if (skipped_depth_ > 0) return nullptr;
    if (open_.empty() || !open_.back().value->is_array()) return slot_;
    skipped_fields_ = open_.back().skipped_fields;
    key_ = open_.back().key;
    return &open_.back().value->get_ref<Json::array_t&>().emplace_back();
  }

  template <typename T>
  bool Scalar(T&& value) {
    if (Json* slot = Slot()) *slot = std::forward<T>(value);
    return true;
  }

  bool Open(Json::value_t type) {
    Json* slot = Slot();
    if (slot == nullptr) {
      ++skipped_depth_;
      return true;
    }
    *slot = type;
    open_.push_back({slot, skipped_fields_, key_});
    return true;
  }

  bool Close(Error& error) {
    if (skipped_depth_ > 0) {
      --skipped_depth_;
      return true;
    }
    const Frame closed = open_.back();
    open_.pop_back();
    if (!filter_.inspect || open_.size() != filter_.depth || closed.key != filter_.key || !closed.value->is_object())
      return true;
    if (inspected_ == verdicts_.size()) verdicts_.push_back(filter_.inspect(*closed.value, whole));
    const JsonFilter::Action then = verdicts_[inspected_++];
    if (then == JsonFilter::Action::kDrop) *closed.value = nullptr;
    stopped = then == JsonFilter::Action::kStop;
    return !stopped || Fail(boost::json::error::input_error, error);
  }

  const JsonFilter& filter_;
  std::vector<JsonFilter::Action>& verdicts_;
  size_t inspected_ = 0;
  std::vector<Frame> open_;
  // These three describe the value that comes next.
  Json* slot_ = &whole;
  const JsonFields* skipped_fields_;
  std::string_view key_;
  std::string held_;
  size_t skipped_depth_ = 0;
};

// Boost's parser recurses, so it must not meet what is too deep.
std::string WithoutDeepValues(std::string_view text) {
  std::string shallow;
  size_t depth = 0;
  bool in_string = false;
  bool escaped = false;
  for (const char c : text) {
    if (!in_string && (c == '{' || c == '[') && ++depth == kMaxJsonDepth + 1) shallow += "null";
    if (depth <= kMaxJsonDepth) shallow += c;
    if (!in_string && (c == '}' || c == ']') && depth > 0) --depth;
    if (c == '"' && !escaped) in_string = !in_string;
    escaped = in_string && c == '\\' && !escaped;
  }
  return depth == 0 ? shallow : "";
}

absl::StatusOr<Json> ParseShallow(std::string_view text, const JsonFilter& filter,
                                  std::vector<JsonFilter::Action>* verdicts) {
  boost::json::parse_options options;
  options.max_depth = kMaxJsonDepth;
  options.numbers = boost::json::number_precision::precise;
  boost::json::basic_parser<Builder> parser(options, &filter, verdicts);
  Error error;
  const size_t used = parser.write_some(/*more=*/false, text.data(), text.size(), error);
  if (parser.handler().stopped || (!error && used == text.size())) return std::move(parser.handler().whole);
  // No quotation of the input, which may hold a secret.
  return error == boost::json::error::too_deep ? absl::OutOfRangeError("") : absl::DataLossError("malformed JSON");
}

}  // namespace

absl::StatusOr<Json> ParseJson(std::string_view text, const JsonFilter& filter) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<JsonFilter::Action> verdicts;
  absl::StatusOr<Json> parsed = ParseShallow(text, filter, &verdicts);
  if (!absl::IsOutOfRange(parsed.status())) return parsed;
  return ParseShallow(WithoutDeepValues(text), filter, &verdicts);
}

absl::StatusOr<Json> ParseJson(std::string_view text) { return ParseJson(text, {}); }

}  // namespace spark_operator
