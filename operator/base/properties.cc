#include "operator/base/properties.h"

#include <algorithm>
#include <charconv>
#include <vector>

#include <boost/locale/encoding_utf.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "operator/base/status.h"

namespace spark_operator {
namespace {

using boost::locale::conv::utf_to_utf;

constexpr std::string_view kBlanks = " \t\f";
constexpr std::u16string_view kControls = u"\t\n\r\f";
constexpr std::u16string_view kControlLetters = u"tnrf";

void AppendEscaped(const std::string& text, bool is_key, std::string& out) {
  bool first = true;
  for (const char16_t unit : utf_to_utf<char16_t>(text)) {
    if (const size_t control = kControls.find(unit); control != std::u16string_view::npos) {
      out += {'\\', static_cast<char>(kControlLetters[control])};
    } else if (unit < 0x20 || unit > 0x7e) {
      absl::StrAppendFormat(&out, "\\u%04X", static_cast<int>(unit));
    } else {
      if (std::u16string_view(u"\\=:#!").contains(unit) || (unit == ' ' && (is_key || first))) out += '\\';
      out += static_cast<char>(unit);
    }
    first = false;
  }
}

absl::StatusOr<std::string> Unescape(std::string_view text, size_t line) {
  const std::u16string units = utf_to_utf<char16_t>(std::string(text));
  std::u16string out;
  for (size_t i = 0; i < units.size(); ++i) {
    if (units[i] != '\\') {
      out += units[i];
      continue;
    }
    if (++i == units.size()) break;
    if (units[i] == 'u') {
      const std::string digits = utf_to_utf<char>(units.substr(i + 1, 4));
      uint16_t unit = 0;
      if (std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16).ptr - digits.data() != 4) {
        return Invalid("line ", line, ": \\u needs four hexadecimal digits; write a backslash as \\\\");
      }
      out += static_cast<char16_t>(unit);
      i += 4;
    } else {
      const size_t control = kControlLetters.find(units[i]);
      out += control == std::u16string_view::npos ? units[i] : kControls[control];
    }
  }
  return utf_to_utf<char>(out);
}

std::string_view SkipBlanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kBlanks), text.size()));
}

bool Continues(std::string_view line) { return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1; }

size_t KeyLength(std::string_view line) {
  for (size_t i = 0; i < line.size(); i += line[i] == '\\' ? 2 : 1) {
    if (line[i] == '=' || line[i] == ':' || kBlanks.contains(line[i])) return i;
  }
  return line.size();
}

}  // namespace

std::string WriteProperties(const StringMap& properties) {
  std::string out;
  for (const auto& [key, value] : properties) {
    AppendEscaped(key, /*is_key=*/true, out);
    out += '=';
    AppendEscaped(value, /*is_key=*/false, out);
    out += '\n';
  }
  return out;
}

absl::StatusOr<StringMap> ReadProperties(std::string_view text) {
  if (text.contains('\0')) return Invalid("not UTF-8 text; if it is UTF-16, save it as UTF-8");
  const std::vector<std::string> lines = absl::StrSplit(
      absl::StrReplaceAll(absl::StripPrefix(text, "\xEF\xBB\xBF"), {{"\r\n", "\n"}, {"\r", "\n"}}), '\n');
  StringMap properties;
  for (size_t i = 0; i < lines.size(); ++i) {
    const size_t number = i + 1;
    std::string line(SkipBlanks(lines[i]));
    if (line.empty() || line[0] == '#' || line[0] == '!') continue;
    while (Continues(line)) {
      line.pop_back();
      if (++i < lines.size()) line += SkipBlanks(lines[i]);
    }
    const std::string_view whole = line;
    const size_t key_length = KeyLength(whole);
    std::string_view rest = SkipBlanks(whole.substr(key_length));
    if (rest.starts_with('=') || rest.starts_with(':')) rest = SkipBlanks(rest.substr(1));
    ASSIGN_OR_RETURN(const std::string key, Unescape(whole.substr(0, key_length), number));
    ASSIGN_OR_RETURN(properties[key], Unescape(rest, number));
  }
  return properties;
}

std::vector<std::string> ParseList(std::string_view text) {
  std::vector<std::string> items = absl::StrSplit(text, ',', absl::SkipWhitespace());
  for (std::string& item : items) absl::StripAsciiWhitespace(&item);
  return items;
}

}  // namespace spark_operator
