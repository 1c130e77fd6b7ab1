#include "operator/base/manifest_file.h"

#include <algorithm>
#include <sstream>

#include <boost/locale/encoding_utf.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "operator/base/status.h"
#include "operator/base/yaml.h"
#include "operator/base/yaml_scalar.h"

namespace spark_operator {
namespace {

std::string AsUtf8(const std::string& bytes) {
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  if (!big_endian && !bytes.starts_with("\xFF\xFE")) return std::string(absl::StripPrefix(bytes, "\xEF\xBB\xBF"));
  std::u16string units;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    units += static_cast<char16_t>(static_cast<uint8_t>(bytes[i + !big_endian]) << 8 |
                                   static_cast<uint8_t>(bytes[i + big_endian]));
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

void CheckCharacters(std::string_view text, int line) {
  namespace utf = boost::locale::utf;
  for (const char* next = text.begin(); next != text.end();) {
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.end());
    if (point == utf::illegal || point == utf::incomplete) throw DocumentError(line, "not UTF-8; save it as UTF-8");
    if (point == '\n') ++line;
    if ((point < ' ' && point != '\n' && point != '\t') || point == 0x7F) {
      throw DocumentError(line, "holds a control character; if it is UTF-16, save it as UTF-8");
    }
  }
}

class JsonReader : public nlohmann::json_sax<Json> {
 public:
  explicit JsonReader(const std::string& text) : text_(text), stream_(text) {}

  // Null at the end.
  std::optional<Document> Next() {
    if ((stream_ >> std::ws).eof()) return std::nullopt;
    builder_ = DocumentBuilder(&file_);
    Json::sax_parse(stream_, this, Json::input_format_t::json, /*strict=*/false);
    return std::move(builder_).Finish();
  }

  bool null() override { return Add(nullptr); }
  bool boolean(bool value) override { return Add(value); }
  bool number_integer(int64_t value) override { return Add(value); }
  bool number_unsigned(uint64_t value) override { return Add(value); }
  bool number_float(double value, const std::string&) override { return Add(WholeIfExact(value)); }
  bool string(std::string& value) override { return Add(std::move(value)); }
  bool binary(binary_t&) override { return false; }
  bool key(std::string& key) override { return builder_.Key(std::move(key), Line()), true; }
  bool start_object(size_t) override { return builder_.Open(Json::object(), Line()), true; }
  bool start_array(size_t) override { return builder_.Open(Json::array(), Line()), true; }
  bool end_object() override { return builder_.Close(), true; }
  bool end_array() override { return builder_.Close(), true; }
  // The parser's own message quotes the input, which may hold a secret.
  bool parse_error(size_t, const std::string&, const Json::exception&) override {
    throw DocumentError(Line(), "not valid JSON");
  }

 private:
  bool Add(Json value) { return builder_.Scalar(std::move(value), Line()), true; }

  // Of the last character read.
  int Line() {
    const std::streamoff position = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    for (; counted_ + 1 < position; ++counted_) line_ += text_[counted_] == '\n';
    return line_;
  }

  const std::string& text_;
  std::istringstream stream_;
  DocumentSize file_;
  DocumentBuilder builder_{&file_};
  std::streamoff counted_ = 0;
  int line_ = 1;
};

std::vector<ParsedDocument> ReadJsonStream(const std::string& text) {
  std::vector<ParsedDocument> documents;
  try {
    JsonReader reader(text);
    while (std::optional<Document> document = reader.Next()) documents.emplace_back(*std::move(document));
  } catch (const DocumentError& error) {
    documents.emplace_back(error);
  }
  return documents;
}

void AddYaml(std::string_view text, int first_line, DocumentSize& file, std::vector<ParsedDocument>& documents) {
  if (DocumentBuilder::IsFull(file)) return;
  try {
    if (text.size() > DocumentBuilder::kMaxBytes) throw DocumentBuilder::TooLarge(first_line);
    CheckCharacters(text, first_line);
    Document document = ReadYamlDocument(std::string(text), first_line, &file);
    if (!document.value.is_null()) documents.emplace_back(std::move(document));
  } catch (const DocumentError& error) {
    documents.emplace_back(error);
  }
}

std::vector<ParsedDocument> ReadYamlStream(std::string_view text) {
  std::vector<ParsedDocument> documents;
  const char* start = text.begin();
  int first_line = 1;
  int number = 0;
  DocumentSize file;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    if (!line.starts_with("---")) continue;
    AddYaml({start, line.begin()}, first_line, file, documents);
    const std::string_view rest = absl::StripAsciiWhitespace(line.substr(3));
    if (!rest.empty() && rest[0] != '#') documents.emplace_back(DocumentError(number, "only a comment may follow ---"));
    start = line.end();
    first_line = number;
  }
  AddYaml({start, text.end()}, first_line, file, documents);
  return documents;
}

bool IsBroken(const std::vector<ParsedDocument>& documents) {
  return std::ranges::any_of(documents, [](const auto& each) { return std::holds_alternative<DocumentError>(each); });
}

}  // namespace

std::vector<ParsedDocument> ReadDocuments(const std::string& bytes) {
  std::string text = absl::StrReplaceAll(AsUtf8(bytes), {{"\r\n", "\n"}, {"\r", "\n"}});
  if (!text.ends_with('\n')) text += '\n';
  if (!absl::StripLeadingAsciiWhitespace(text).starts_with('{')) return ReadYamlStream(text);
  std::vector<ParsedDocument> as_json = ReadJsonStream(text);
  if (!IsBroken(as_json) || std::string_view(std::get<DocumentError>(as_json.back()).what()).starts_with("too ")) {
    return as_json;
  }
  // YAML can begin with a brace too.
  std::vector<ParsedDocument> as_yaml = ReadYamlStream(text);
  return IsBroken(as_yaml) ? as_json : as_yaml;
}

absl::StatusOr<Json> ReadOneObject(const std::string& bytes) {
  std::vector<ParsedDocument> documents = ReadDocuments(bytes);
  for (const ParsedDocument& document : documents) {
    if (const auto* error = std::get_if<DocumentError>(&document))
      return Invalid("line ", error->line, ": ", error->what());
  }
  if (documents.size() != 1 || !std::get<Document>(documents[0]).value.is_object())
    return Invalid("must hold one object");
  return std::get<Document>(std::move(documents[0])).value;
}

}  // namespace spark_operator
