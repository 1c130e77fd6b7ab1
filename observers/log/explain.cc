#include "observers/log/explain.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "observers/diagnosis.h"
#include "observers/log/root_cause.h"

namespace spark_operator::observers {
namespace {

// With this code, Spark itself stops a driver that has lost too many executors.
bool GaveUpOnExecutors(int exit_code) { return exit_code == 11; }

// Codes from 128 on are a signal's, which the job's last words do not explain.
bool ExitedByItself(int exit_code) { return exit_code < 128; }

// Without a log, Spark's annotation may still tell of a full heap.
std::optional<RootCause> RootCauseOf(const Pod& pod, const Exit& exit, std::string_view log) {
  std::optional<RootCause> root = FindRootCause(log, exit.code);
  if (root && root->kind != RootCause::Kind::kLastOutput) return root;
  if (const std::string words = FindExecutorRefusal(log); !words.empty())
    return RootCause{RootCause::Kind::kExecutorsRefused, words};
  if (GaveUpOnExecutors(exit.code)) return RootCause{RootCause::Kind::kExecutorLost, "too many executors failed"};
  if (!pod.exception.empty() && !pod.exception.contains("SparkUserAppException"))
    return FindRootCause("Exception in thread \"main\" " + pod.exception, exit.code);
  if (!root || !ExitedByItself(exit.code) || !exit.cause.message.empty()) return std::nullopt;
  root->text = absl::StrCat("its last output was \"", root->text, "\"");
  return root;
}

}  // namespace

bool IsExplainedByLog(const Ending& ending) {
  const Reason& reason = ending.cause.reason;
  return ending.kind == Ending::Kind::kFailed && ending.exit_code &&
         (reason == Reason::kError || reason == Reason::kOutOfMemory);
}

Ending WithRootCause(Ending ending, const Pod& pod, const FailureEvidence& evidence) {
  using enum RootCause::Kind;
  if (!IsExplainedByLog(ending)) return ending;
  Container spark = *pod.spark();
  Cause& cause = spark.exit->cause;
  std::optional<RootCause> root = RootCauseOf(pod, *spark.exit, evidence.log);
  if (!root) return ending;
  if (const std::optional<Cause>& executor = evidence.executor_failure;
      executor && (root->kind == kExecutorLost || root->kind == kExecutorHeapFull)) {
    if (executor->reason == Reason::kOutOfMemory) root->kind = kExecutorHeapFull;
    // The executor's own account says more than the driver's.
    root->text = executor->message;
  }
  if (root->kind == kDriverHeapFull) ending.full_heap = FullHeap::kDriver;
  if (root->kind == kExecutorHeapFull) ending.full_heap = FullHeap::kExecutor;
  if (ending.full_heap != FullHeap::kNone) cause.reason = Reason::kOutOfMemory;
  if (root->kind == kExecutorsRefused) cause.reason = Reason::kExecutorsRefused;

  const std::string_view opening = root->kind == kDriverHeapFull     ? "its heap is full. "
                                   : root->kind == kExecutorHeapFull ? "an executor's heap is full. "
                                                                     : "";
  const std::string_view termination_message = absl::StripAsciiWhitespace(cause.message);
  cause.message = absl::StrCat(opening, root->text,
                               termination_message.empty() ? "" : ". Termination message: ", termination_message);
  ending.cause = ExitCause("The driver", pod, spark);
  return ending;
}

Cause ExecutorsRefusedCause(std::string_view words) {
  return {Reason::kExecutorsRefused, absl::StrCat("The API server refuses the driver's executors: ", words)};
}

}  // namespace spark_operator::observers
