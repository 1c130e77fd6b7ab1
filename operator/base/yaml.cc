#include "operator/base/yaml.h"

#include <cmath>
#include <sstream>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "operator/base/document.h"
#include "operator/base/status.h"
#include "operator/base/yaml_scalar.h"

namespace spark_operator {
namespace {

using YAML::anchor_t;
using YAML::Mark;

// yaml-cpp scans to the end of a bracket before it reports anything inside, at a hundred bytes for each one.
void RefuseRunawayBrackets(std::string_view text, int line) {
  constexpr int kBeyondAnyText = 10'000;
  int open = 0;
  for (const char c : text) {
    line += c == '\n';
    open = std::max(0, open + (c == '[' || c == '{') - (c == ']' || c == '}'));
    if (open > kBeyondAnyText) throw DocumentBuilder::TooDeep(line);
  }
}

// Checks the line before too, since yaml-cpp often reports an error one line late.
std::string_view LikelyCause(std::string_view text, int line_index) {
  int index = 0;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    if (index++ < line_index - 1) continue;
    if (line.substr(0, line.find_first_not_of(" \t")).contains('\t')) return "; indent with spaces, not tabs";
    if (line.contains("\u00A0")) return "; there is a no-break space near here";
    if (line.starts_with("```")) return "; remove Markdown's ``` lines";
    if (index > line_index) break;
  }
  return "";
}

class Reader : public YAML::EventHandler {
 public:
  Reader(int first_line, bool keeps_spelling, DocumentSize* file)
      : first_line_(first_line), keeps_spelling_(keeps_spelling), builder_(file) {}

  Document Read(const std::string& text) && {
    RefuseRunawayBrackets(text, first_line_);
    // yaml-cpp misses a quote that is never closed, unless the last line has something on it.
    std::istringstream stream(text.ends_with('\n') ? text + "#" : text);
    try {
      YAML::Parser parser(stream);
      // A second round finds what the first left unread, such as a line that is indented too little.
      if (parser.HandleNextDocument(*this) && !keeps_spelling_) parser.HandleNextDocument(*this);
    } catch (const YAML::Exception& error) {
      throw DocumentError(Line(error.mark),
                          absl::StrCat("not valid YAML: ", error.msg, LikelyCause(text, error.mark.line)));
    }
    return std::move(builder_).Finish();
  }

 private:
  void OnDocumentStart(const Mark& mark) override {
    if (std::exchange(started_, true)) throw DocumentError(Line(mark), "not valid YAML: check the indentation");
  }
  void OnDocumentEnd() override {}

  void OnNull(const Mark& mark, anchor_t anchor) override { Add(nullptr, Line(mark), anchor); }

  void OnScalar(const Mark& mark, const std::string& tag, anchor_t anchor, const std::string& text) override {
    if (builder_.expects_key() && text == "<<" && tag == "?") return builder_.Key(text, Line(mark), /*merges=*/true);
    Add(Typed(tag, text, Line(mark)), Line(mark), anchor);
  }

  void OnAlias(const Mark& mark, anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw DocumentError(Line(mark), "too deeply nested: an alias holds itself");
    const DocumentBuilder::Node& node = found->second;
    node.value.is_structured() ? builder_.Repeat(node, Line(mark)) : Add(node.value, Line(mark), YAML::NullAnchor);
  }

  void OnSequenceStart(const Mark& mark, const std::string&, anchor_t anchor, YAML::EmitterStyle::value) override {
    Open(Json::array(), Line(mark), anchor);
  }
  void OnMapStart(const Mark& mark, const std::string&, anchor_t anchor, YAML::EmitterStyle::value) override {
    Open(Json::object(), Line(mark), anchor);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

  int Line(const Mark& mark) const { return first_line_ + std::max(mark.line, 0); }

  Json Typed(std::string_view tag, const std::string& text, int line) const {
    absl::ConsumePrefix(&tag, "tag:yaml.org,2002:");
    if (std::string bytes; tag == "binary" && absl::Base64Unescape(text, &bytes)) return bytes;
    if (tag != "?" && tag != "int" && tag != "float" && tag != "bool" && tag != "null") return text;
    Json value = ResolvePlainScalar(text);
    if (keeps_spelling_ &&
        (builder_.expects_key() || value.is_number_float() || (value.is_number() && Dump(value) != text))) {
      return text;
    }
    if (value.is_number_float() && !std::isfinite(value.get<double>())) {
      throw DocumentError(line, text + " is not a number that Kubernetes can hold; quote it");
    }
    return value;
  }

  void Add(Json value, int line, anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor].value = value;
    if (!builder_.expects_key()) return builder_.Scalar(std::move(value), line);
    if (value.is_null()) throw DocumentError(line, "a key must not be empty or null");
    builder_.Key(value.is_string() ? Text(value) : Dump(value), line);
  }

  void Open(Json empty, int line, anchor_t anchor) {
    builder_.Open(std::move(empty), line);
    open_anchors_.push_back(anchor);
  }

  void Close() {
    const anchor_t anchor = open_anchors_.back();
    open_anchors_.pop_back();
    builder_.Close(anchor == YAML::NullAnchor ? nullptr : &anchors_[anchor]);
  }

  const int first_line_;
  const bool keeps_spelling_;
  bool started_ = false;
  DocumentBuilder builder_;
  std::map<anchor_t, DocumentBuilder::Node> anchors_;
  std::vector<anchor_t> open_anchors_;
};

}  // namespace

Document ReadYamlDocument(const std::string& text, int first_line, DocumentSize* file) {
  return Reader(first_line, false, file).Read(text);
}

absl::StatusOr<Json> ParseYaml(const std::string& text) {
  try {
    DocumentSize file;
    // YAML allows lines that end in a lone CR, which yaml-cpp does not know.
    return Reader(1, true, &file).Read(text.contains('\n') ? text : absl::StrReplaceAll(text, {{"\r", "\n"}})).value;
  } catch (const DocumentError& error) {
    return Invalid("line ", error.line, ": ", error.what());
  }
}

}  // namespace spark_operator
