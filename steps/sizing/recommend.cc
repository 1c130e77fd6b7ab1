#include "steps/sizing/recommend.h"

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "steps/sizing/idle.h"
#include "steps/sizing/memory.h"
#include "steps/sizing/trial.h"

namespace spark_operator::steps {
namespace {

std::string ClauseOf(std::string_view subject, const sizing::MemoryChoice& choice, const PodMemory& written) {
  const int64_t total = choice.memory.total();
  if (total == written.total()) return absl::StrCat(subject, " should keep its ", total, " MiB, as ", choice.why);
  return absl::StrCat(subject, " should have ", total, " MiB instead of ", written.total(), ", as ", choice.why);
}

}  // namespace

std::optional<Recommendation> Recommend(const SizingHistory& history, const Sizes& written, const SizeBounds& bounds) {
  Recommendation result = {.sizes = written};
  std::vector<std::string> clauses;
  const auto choose = [&](std::string_view subject, sizing::Trials trials, const MemoryBounds& limits, PodMemory& pod) {
    if (!sizing::IsPlausible(pod)) return;
    const sizing::MemoryChoice choice = sizing::ChooseMemory(trials, pod, limits);
    if (choice.why.empty()) return;
    clauses.push_back(ClauseOf(subject, choice, pod));
    pod = choice.memory;
  };
  const std::vector<sizing::Trial> executor = sizing::TrialsOf(history, written, sizing::Role::kExecutor);
  choose("each executor", executor, bounds.executor, result.sizes.executor);
  choose("the driver", sizing::TrialsOf(history, written, sizing::Role::kDriver), bounds.driver, result.sizes.driver);

  if (const auto fewer = sizing::ChooseExecutors(executor, written, result.sizes.executor.heap)) {
    result.sizes.executors = fewer->count;
    clauses.push_back(absl::StrCat(fewer->count, " of the ", written.executors,
                                   " executors would do, as their cores ran tasks at most ", fewer->busy_percent,
                                   "% of the time"));
  }
  if (clauses.empty()) return std::nullopt;
  result.reason = absl::StrCat(absl::StrJoin(clauses, "; "), ".");
  result.reason[0] = absl::ascii_toupper(static_cast<unsigned char>(result.reason[0]));
  return result;
}

}  // namespace spark_operator::steps
