#include "observers/log/stack_traces.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace spark_operator::observers {
namespace {

constexpr std::string_view kTracebackHeading = "Traceback (most recent call last):";
constexpr std::string_view kPythonFrame = "  File \"";
constexpr std::string_view kCausedBy = "Caused by: ";

// An exception's message, which may take several lines. Spark SQL ends its own with a semicolon or a heading, and then
// prints the plan or the query.
std::string MessageAt(Lines lines) {
  constexpr size_t kMostLines = 4;
  std::string message;
  for (const std::string_view line : lines.first(std::min(lines.size(), kMostLines))) {
    const bool has_ended =
        line.empty() || IsJvmFrame(line) || IsFromSpark(line) || line.starts_with("== ") || line.starts_with(kCausedBy);
    if (has_ended || message.ends_with(';')) break;
    absl::StrAppend(&message, message.empty() ? "" : " ", absl::StripLeadingAsciiWhitespace(line));
  }
  return std::string(absl::StripSuffix(message, ";"));
}

// Drops "Job aborted due to stage failure: Task 0 in stage 0.0 failed 4 times, most recent failure: Lost task (...): ".
std::string_view WithoutTaskPreamble(std::string_view message) {
  const size_t end = message.find("): ", message.find("most recent failure: Lost task"));
  return end == std::string_view::npos ? message : message.substr(end + 3);
}

bool IsLibraryFile(std::string_view path) {
  return path.starts_with('<') ||
         std::ranges::any_of(std::array{"/pyspark/", "/py4j/", "/site-packages/", "/dist-packages/", "/lib/python3"},
                             [&](const char* part) { return path.contains(part); });
}

// From `  File "/job/etl.py", line 3, in main`. Empty for a library's file.
std::string PlaceOfFrame(std::string_view frame) {
  frame.remove_prefix(kPythonFrame.size());
  const std::string_view path = frame.substr(0, frame.find('"'));
  if (path.size() == frame.size() || IsLibraryFile(path)) return "";
  const std::string_view position = absl::StripSuffix(frame.substr(path.size() + 1), ", in <module>");
  return Clipped(absl::StrCat(path.substr(path.rfind('/') + 1), position), 160);
}

std::optional<Traceback> TracebackAt(Lines lines, size_t begin) {
  Traceback found = {.begin = begin};
  bool has_frame = false;
  for (size_t at = lines[begin].starts_with(kPythonFrame) ? begin : begin + 1; at < lines.size(); ++at) {
    const std::string_view line = lines[at];
    if (line.starts_with(kPythonFrame)) {
      if (!std::exchange(has_frame, true)) {
        found.is_from_top_level =
            line.ends_with(", in <module>") || line.ends_with(", in _run_module_as_main") || !line.contains(", in ");
      }
      if (std::string place = PlaceOfFrame(line); !place.empty()) found.place = std::move(place);
    } else if (!line.empty() && !IsIndented(line) && !IsFromSpark(line)) {
      found.exception = at;
      return has_frame ? std::optional(found) : std::nullopt;
    }
  }
  return std::nullopt;
}

// PySpark's exceptions are printed with their module, which says nothing to a user.
std::string PythonMessageAt(Lines lines) {
  const std::string message = MessageAt(lines);
  if (!message.starts_with("pyspark.")) return Clipped(message, 600);
  return Clipped(std::string_view(message).substr(message.rfind('.', message.find(':')) + 1), 600);
}

}  // namespace

std::string DescribeJvmTrace(Lines trace) {
  const std::string outermost(WithoutTaskPreamble(MessageAt(trace)));
  const Lines from_innermost = std::ranges::find_last_if(trace, [](auto line) { return line.starts_with(kCausedBy); });
  if (from_innermost.empty()) return Clipped(outermost, 600);
  std::vector<std::string_view> cause(from_innermost.begin(), from_innermost.end());
  cause.front().remove_prefix(kCausedBy.size());
  const std::string innermost = MessageAt(cause);
  if (outermost.contains(innermost)) return Clipped(innermost, 600);
  return absl::StrCat(Clipped(innermost, 450), " (which led to ", Clipped(outermost, 200), ")");
}

std::vector<Traceback> FindTracebacks(Lines lines) {
  std::vector<Traceback> found;
  for (size_t at = 0; at < lines.size(); ++at) {
    if (!lines[at].ends_with(kTracebackHeading) && !lines[at].starts_with(kPythonFrame)) continue;
    if (const std::optional<Traceback> traceback = TracebackAt(lines, at)) {
      found.push_back(*traceback);
      at = traceback->exception - 1;  // That line may itself end with the heading of a worker's traceback.
    }
  }
  return found;
}

std::string DescribeTraceback(Lines lines, const Traceback& traceback) {
  const Lines body = UntilLogRecord(lines.subspan(traceback.exception));
  std::string place = traceback.place;
  std::string text;
  if (const std::vector<Traceback> of_workers = FindTracebacks(body); !of_workers.empty()) {
    text = PythonMessageAt(body.subspan(of_workers.back().exception));
    if (!of_workers.back().place.empty()) place = of_workers.back().place;
  } else if (body.front().contains("Py4JJavaError") && body.size() > 1 && body[1].starts_with(": ")) {
    std::vector<std::string_view> trace(body.begin() + 1, body.end());
    trace.front().remove_prefix(2);
    text = DescribeJvmTrace(trace);
  } else {
    text = PythonMessageAt(body);
  }
  return place.empty() ? text : absl::StrCat(text, " (", place, ")");
}

}  // namespace spark_operator::observers
