#include "observers/log/lines.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace spark_operator::observers {
namespace {

// What the image's entry point, the JVM and spark-submit print in every run.
bool IsNotice(std::string_view line) {
  constexpr std::array kOpenings = {
      "+ ",    "++ ", "Picked up ",          "WARNING: ",    "Using Spark's ", "Files ",          "log4j:WARN",
      "SLF4J", ":: ", "Setting default log", "To adjust lo", "Ivy Default",    "The jars for the"};
  return std::ranges::any_of(kOpenings, [&](const char* opening) { return line.starts_with(opening); });
}

// A further line of Spark's record of a lost executor or a killed task.
bool ContinuesSparksRecord(std::string_view line) {
  return std::ranges::any_of(std::array{"The executor with id ", "The API gave the following ", "Driver stacktrace:"},
                             [&](const char* opening) { return line.starts_with(opening); });
}

}  // namespace

std::vector<std::string_view> SplitLines(std::string_view log) {
  std::vector<std::string_view> lines = absl::StrSplit(log, '\n');
  for (std::string_view& line : lines) line = absl::StripTrailingAsciiWhitespace(line);
  return lines;
}

bool IsLogRecord(std::string_view line) {
  constexpr size_t kLongestHead = 64;
  if (line.size() < 2 || !absl::ascii_isdigit(line[line[0] == '[' ? 1 : 0])) return false;
  return std::ranges::any_of(std::array{" INFO ", " WARN ", " ERROR ", " DEBUG ", " TRACE "},
                             [&](const char* level) { return line.substr(0, kLongestHead).contains(level); });
}

bool IsFromSpark(std::string_view line) { return IsLogRecord(line) || ContinuesSparksRecord(line) || IsNotice(line); }

bool IsIndented(std::string_view line) { return line.starts_with(' ') || line.starts_with('\t'); }

bool IsJvmFrame(std::string_view line) {
  const std::string_view text = absl::StripLeadingAsciiWhitespace(line);
  return IsIndented(line) && (text.starts_with("at ") || text.starts_with("... "));
}

Lines UntilLogRecord(Lines lines) { return {lines.begin(), std::ranges::find_if(lines, IsLogRecord)}; }

std::string_view LastOutput(Lines lines) {
  bool is_above_frame = false;  // What stands between a log record and a frame is that stack trace's message.
  for (const std::string_view line : std::views::reverse(lines)) {
    if (IsJvmFrame(line) || IsLogRecord(line)) {
      is_above_frame = IsJvmFrame(line);
    } else if (!is_above_frame && !line.empty() && !IsIndented(line) && !IsFromSpark(line)) {
      return line;
    }
  }
  return "";
}

std::string Clipped(std::string_view text, size_t length) {
  if (text.size() <= length) return std::string(text);
  while (length > 0 && (text[length] & 0xC0) == 0x80) --length;
  return absl::StrCat(text.substr(0, length), "...");
}

}  // namespace spark_operator::observers
