#include "observers/log/root_cause.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "observers/log/stack_traces.h"

namespace spark_operator::observers {
namespace {

constexpr std::string_view kUncaught = "Exception in thread \"";
constexpr std::string_view kUncaughtInMain = "Exception in thread \"main\" ";
// How the driver's Kubernetes client reports a refusal: "Failure executing: POST at: URL. Message: WORDS. Received...".
constexpr std::string_view kFailedRequest = "Failure executing: ";
constexpr std::string_view kOutOfMemoryError = "java.lang.OutOfMemoryError";
// How an executor that is shutting down answers a new task.
constexpr std::string_view kRejectedTask = "RejectedExecutionException: Task org.apache.spark.executor.Executor$";

bool ContainsAny(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.contains(part); });
}

// Other kinds of OutOfMemoryError, such as for threads, are not helped by a larger heap.
bool IsFullHeap(std::string_view text) {
  return ContainsAny(text, {"OutOfMemoryError: Java heap space", "OutOfMemoryError: GC overhead limit exceeded",
                            "Not enough memory to build and broadcast"});
}

// The line from the error's name on, if it reports a full heap. Otherwise empty.
std::string_view FullHeapError(std::string_view line) {
  const size_t error = line.find(kOutOfMemoryError);
  return error != std::string_view::npos && IsFullHeap(line) ? line.substr(error) : "";
}

std::string ServersWords(std::string_view line) {
  constexpr std::string_view kLabel = ". Message: ";
  const size_t label = line.find(kLabel, line.find(kFailedRequest));
  if (label == std::string_view::npos) return "";
  line.remove_prefix(label + kLabel.size());
  line = line.substr(0, line.find(". Received status"));
  // The pod's name is left out, since it differs with each try.
  for (const std::string_view verdict : {"\" is forbidden: ", "\" is invalid: "}) {
    if (const size_t at = line.find(verdict); at != std::string_view::npos) line.remove_prefix(at + verdict.size());
  }
  return Clipped(line, 700);
}

// The number in "Lost task 0.3 in stage 0.0 (TID 3) (HOST executor 2): ...". Empty for other lines, and in local mode.
std::string_view ExecutorOfLostTask(std::string_view line) {
  constexpr std::string_view kLabel = " executor ";
  const size_t label = line.find(kLabel, line.find("Lost task "));
  if (label == std::string_view::npos) return "";
  line.remove_prefix(label + kLabel.size());
  return line.substr(0, line.find_first_not_of("0123456789"));
}

bool IsLostOnExecutor(std::string_view line) { return !ExecutorOfLostTask(line).empty(); }

// A full heap ends an executor. The tasks that reach it meanwhile fail on something that says less, and Spark reports
// only a task's last failure.
std::optional<RootCause> DyingExecutor(Lines log, Lines trace) {
  const auto lost = std::ranges::find_if(trace, IsLostOnExecutor);
  if (lost == trace.end()) return std::nullopt;
  const bool was_rejected = lost->contains(kRejectedTask);
  for (const std::string_view line : log) {
    const std::string_view executor = ExecutorOfLostTask(line);
    const std::string_view error = FullHeapError(line);
    if (executor.empty() || error.empty()) continue;
    // Any executor's will do after a rejection, since Spark logs a repeated error only at the level INFO.
    if (was_rejected || executor == ExecutorOfLostTask(*lost))
      return RootCause{RootCause::Kind::kExecutorHeapFull, Clipped(error)};
  }
  if (!was_rejected) return std::nullopt;
  return RootCause{RootCause::Kind::kExecutorLost, "a task's last try went to an executor that was shutting down"};
}

// `trace` is all that was printed of the exception, and `text` its description.
RootCause Classified(Lines log, Lines trace, std::string text) {
  using enum RootCause::Kind;
  const auto says = [&](std::string_view words) {
    return std::ranges::any_of(trace, [&](std::string_view line) { return line.contains(words); });
  };
  if (says("ExecutorLostFailure")) return {says("exit code 52") ? kExecutorHeapFull : kExecutorLost, std::move(text)};
  if (IsFullHeap(text))
    return {std::ranges::any_of(trace, IsLostOnExecutor) ? kExecutorHeapFull : kDriverHeapFull, std::move(text)};
  if (std::optional<RootCause> dying = DyingExecutor(log, trace)) return *std::move(dying);
  for (const std::string_view line : trace) {
    if (line.contains(kFailedRequest) && line.contains("/pods") && line.contains("is forbidden: "))
      return {kExecutorsRefused, ServersWords(line)};
  }
  return {kException, std::move(text)};
}

// The job's main thread then often fails on something that says less, such as a closed connection.
std::optional<RootCause> FullHeapInAnyThread(Lines lines) {
  for (const std::string_view line : lines) {
    const bool is_uncaught = line.starts_with(kUncaught) || line.starts_with("Terminating due to ");
    const std::string_view error = FullHeapError(line);
    if (is_uncaught && !error.empty() && !line.contains("Lost task"))
      return RootCause{RootCause::Kind::kDriverHeapFull, Clipped(error)};
  }
  return std::nullopt;
}

std::optional<RootCause> UncaughtInJvm(Lines lines) {
  const Lines from = std::ranges::find_last_if(lines, [](std::string_view line) {
    // A SparkUserAppException only passes on Python's exit code.
    return (line.starts_with(kUncaughtInMain) && !line.contains("SparkUserAppException")) ||
           line.starts_with("Error: Failed to load ");
  });
  if (from.empty()) return std::nullopt;
  std::vector<std::string_view> trace(from.begin(), from.end());
  trace.resize(UntilLogRecord(trace).size());
  trace.front() = absl::StripPrefix(absl::StripPrefix(trace.front(), kUncaughtInMain), "Error: ");
  return Classified(lines, trace, DescribeJvmTrace(trace));
}

bool BeginsWork(std::string_view line) {
  return IsLogRecord(line) && ContainsAny(line, {"Starting job", "Running Spark version"});
}

// The exception that `raise ... from` names, or the empty string.
std::string DirectCause(Lines lines, const Traceback& traceback) {
  const Lines above = lines.first(traceback.begin);
  if (above.size() < 2 || !above[above.size() - 2].starts_with("The above exception was the direct cause")) return "";
  const std::vector<Traceback> earlier = FindTracebacks(above);
  return earlier.empty() ? "" : Clipped(DescribeTraceback(above, earlier.back()), 250);
}

// Python prints an uncaught exception last of all, and exits with 1.
std::optional<RootCause> UncaughtInPython(Lines lines, int exit_code) {
  const std::vector<Traceback> tracebacks = FindTracebacks(lines);
  const auto last = std::ranges::find_last_if(tracebacks, &Traceback::is_from_top_level);
  if (exit_code != 1 || last.empty()) return std::nullopt;
  const Traceback& traceback = last.front();
  const Lines body = UntilLogRecord(lines.subspan(traceback.exception));
  const Lines after = lines.subspan(traceback.exception + body.size());
  if (std::ranges::any_of(after, BeginsWork) || !LastOutput(after).empty()) return std::nullopt;
  // logging.exception() puts its own message first.
  const bool was_logged = traceback.begin > 0 && lines[traceback.begin - 1].starts_with("ERROR:");
  if (was_logged && !LastOutput(body.subspan(1)).empty()) return std::nullopt;
  std::string text = DescribeTraceback(lines, traceback);
  if (const std::string cause = DirectCause(lines, traceback); !cause.empty()) absl::StrAppend(&text, ", from ", cause);
  return Classified(lines, body, std::move(text));
}

// Nothing if that is part of a traceback, which was then caught.
std::optional<RootCause> LastOutputOfJob(Lines lines) {
  const std::vector<Traceback> tracebacks = FindTracebacks(lines);
  const std::string_view output =
      LastOutput(tracebacks.empty() ? lines : lines.subspan(tracebacks.back().exception + 1));
  if (output.empty()) return std::nullopt;
  return RootCause{RootCause::Kind::kLastOutput, Clipped(output)};
}

}  // namespace

std::optional<RootCause> FindRootCause(std::string_view driver_log, int exit_code) {
  const std::vector<std::string_view> lines = SplitLines(driver_log);
  return FullHeapInAnyThread(lines)
      .or_else([&] { return UncaughtInJvm(lines); })
      .or_else([&] { return UncaughtInPython(lines, exit_code); })
      .or_else([&] { return LastOutputOfJob(lines); });
}

std::string FindLastException(std::string_view executor_log) {
  const std::vector<std::string_view> lines = SplitLines(executor_log);
  const auto last_frame = std::ranges::find_last_if(lines, IsJvmFrame).begin();
  if (last_frame == lines.end()) return "";
  auto first = last_frame;
  while (first != lines.begin() && !IsLogRecord(first[-1]) && !first->starts_with(kUncaught)) --first;
  return DescribeJvmTrace({first, last_frame + 1});
}

std::string FindExecutorRefusal(std::string_view driver_log) {
  const std::vector<std::string_view> lines = SplitLines(driver_log);
  for (const std::string_view line : std::views::reverse(lines)) {
    if (line.contains("Registered executor ")) break;  // The server has let one through since.
    const size_t at = line.find(absl::StrCat(kFailedRequest, "POST at: "));
    if (at != std::string_view::npos && line.contains("/pods")) return ServersWords(line.substr(at));
  }
  return "";
}

}  // namespace spark_operator::observers
