#include "observers/diagnosis.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "observers/log/lines.h"

namespace spark_operator::observers {
namespace {

// With this, Spark ends a JVM that has thrown an OutOfMemoryError.
constexpr int kFullHeapExitCode = 52;

std::string WithDetail(std::string_view sentence, std::string_view detail) {
  detail = absl::StripAsciiWhitespace(detail);
  return absl::StrCat(sentence, detail.empty() ? "." : ": ", detail);
}

// The NAME of: KIND "NAME" not found.
std::string_view NameNotFound(std::string_view text, std::string_view kind) {
  const std::string opening = absl::StrCat(kind, " \"");
  const size_t at = text.rfind(opening);
  if (at == std::string_view::npos) return "";
  text.remove_prefix(at + opening.size());
  const std::string_view name = text.substr(0, text.find('"'));
  return text.substr(name.size()).starts_with("\" not found") ? name : "";
}

}  // namespace

std::string SummariseStackTrace(std::string_view trace) {
  std::string_view first;
  std::string_view root;
  for (std::string_view line : absl::StrSplit(trace, '\n', absl::SkipWhitespace())) {
    line = absl::StripTrailingAsciiWhitespace(line);
    if (first.empty()) first = line;
    if (absl::ConsumePrefix(&line, "Caused by: ")) root = line;
  }
  if (first.contains(root)) return Clipped(first);
  return absl::StrCat(Clipped(first), " (caused by ", Clipped(root), ")");
}

Cause ExitCause(std::string_view who, const Pod& pod, const Container& container) {
  const Exit& exit = *container.exit;
  Cause cause = pod.cause.reason == Reason::kDeadlineExceeded ? pod.cause : exit.cause;
  if (cause.reason.empty()) cause.reason = Reason::kError;
  if (cause.reason == Reason::kError && exit.code == kFullHeapExitCode && container.role == Container::Role::kSpark)
    cause.reason = Reason::kOutOfMemory;
  if (cause.reason == Reason::kOOMKilled && !container.memory_limit.empty()) {
    cause.message = absl::StrCat("it ran out of memory, with a limit of ", container.memory_limit, ". ", cause.message);
  } else if (cause.message.empty() && container.role == Container::Role::kSpark) {
    cause.message = pod.exception;
  }
  return {cause.reason,
          WithDetail(absl::StrCat(who, " exited with code ", exit.code, " (", cause.reason, ")"), cause.message)};
}

Cause PodFailure(std::string_view who, const Pod& pod) {
  const Reason reason = pod.cause.reason.empty() ? Reason::kError : pod.cause.reason;
  return {reason, WithDetail(absl::StrCat(who, " failed (", reason, ")"), pod.cause.message)};
}

Cause DisruptionCause(std::string_view who, const Pod& pod, const Cause& given) {
  constexpr std::pair<Reason::Code, std::string_view> kVerbs[] = {
      {Reason::kEvicted, "was evicted from"},
      {Reason::kEvictionByEvictionAPI, "was evicted from"},
      {Reason::kPreemptionByScheduler, "was preempted on"},
      {Reason::kPreempting, "was preempted on"},
      {Reason::kDeletionByTaintManager, "lost"},
      {Reason::kDeletionByPodGC, "lost"},
      {Reason::kNodeLost, "lost"},
  };
  std::string_view verb = "was disrupted on";
  for (const auto& [reason, words] : kVerbs) {
    if (given.reason == reason) verb = words;
  }
  const std::string node = pod.node.empty() ? "its node" : "its node " + pod.node;
  return {given.reason, WithDetail(absl::StrCat(who, " ", verb, " ", node, " (", given.reason, ")"), given.message)};
}

std::optional<Cause> MissingObject(std::string_view who, const Cause& complaint) {
  constexpr struct {
    std::string_view word;
    std::string_view kind;
    Reason::Code reason;
  } kKinds[] = {{"secret", "Secret", Reason::kMissingSecret},
                {"configmap", "ConfigMap", Reason::kMissingConfigMap},
                {"persistentvolumeclaim", "PersistentVolumeClaim", Reason::kMissingClaim}};
  for (const auto& [word, kind, reason] : kKinds) {
    if (const std::string_view name = NameNotFound(complaint.message, word); !name.empty()) {
      return Cause{reason,
                   absl::StrCat(who, " cannot start (", complaint.reason, "): ", kind, " \"", name, "\" not found.")};
    }
  }
  return std::nullopt;
}

std::optional<Cause> ObstacleInEvents(std::span<const PodEvent> events) {
  // The kubelet pulls images only after volumes and network are set up, so earlier complaints are outdated.
  absl::Time pulled = absl::InfinitePast();
  for (const PodEvent& event : events) {
    if (event.cause.reason == Reason::kPulling || event.cause.reason == Reason::kPulled)
      pulled = std::max(pulled, event.at);
  }
  const PodEvent* latest = nullptr;
  for (const PodEvent& event : events) {
    const Reason& reason = event.cause.reason;
    const bool blocks = reason == Reason::kFailedMount || reason == Reason::kFailedAttachVolume ||
                        reason == Reason::kFailedCreatePodSandBox;
    if (blocks && event.at > pulled && (latest == nullptr || event.at > latest->at)) latest = &event;
  }
  if (latest == nullptr) return std::nullopt;
  const auto& [reason, message] = latest->cause;
  return MissingObject("The driver", latest->cause)
      .value_or(Cause{reason, WithDetail(absl::StrCat("The driver cannot start (", reason, ")"), message)});
}

}  // namespace spark_operator::observers
