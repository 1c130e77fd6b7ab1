#include "operator/apis/sizing.h"

#include <algorithm>

#include "operator/apis/usage/sizing_codec.h"
#include "operator/base/status.h"
#include "operator/spark/demand.h"

namespace spark_operator::apis {
namespace {

std::optional<int64_t> BoundOf(const std::optional<std::string>& text) { return text.and_then(spark::MebibytesOf); }

absl::StatusOr<steps::PodMemory> MemoryOf(const spark::Submission& submission, std::string_view role) {
  const spark::Conf& conf = submission.conf;
  const spark::Release release = spark::ReleaseOf(submission.spark_version);
  ASSIGN_OR_RETURN(const int64_t total, spark::PodMebibytes(conf, role, submission.language, release));
  // Status keeps no larger figure.
  if (total > INT32_MAX) return conf.Error(absl::StrCat("spark.", role, ".memory"), "is too large for spec.sizing");
  ASSIGN_OR_RETURN(const int64_t heap, conf.Mebibytes(absl::StrCat("spark.", role, ".memory"), 1024));
  ASSIGN_OR_RETURN(const int64_t overhead, spark::OverheadMebibytes(conf, role, heap, submission.language, release));
  return steps::PodMemory{heap, overhead, total - heap - overhead};
}

absl::StatusOr<steps::Sizes> SizesOf(const spark::Submission& submission) {
  const spark::Conf& conf = submission.conf;
  steps::Sizes sizes;
  ASSIGN_OR_RETURN(sizes.driver, MemoryOf(submission, "driver"));
  if (!spark::HasExecutorPods(conf)) return sizes;
  ASSIGN_OR_RETURN(sizes.executor, MemoryOf(submission, "executor"));
  ASSIGN_OR_RETURN(const int64_t cores, conf.Number("spark.executor.cores", 1, 1, INT32_MAX));
  sizes.executor_cores = std::max<int64_t>(cores / conf.Number("spark.task.cpus", 1, 1, INT32_MAX).value_or(1), 1);
  if (!EnablesDynamicAllocation(conf.values())) {
    ASSIGN_OR_RETURN(sizes.executors, spark::InitialExecutors(conf));
  }
  return sizes;
}

// The property that gives the JVM a least heap, under which it would refuse to start. Empty if there is none.
std::string KeyThatFixesHeap(const spark::Conf& conf, std::string_view role) {
  for (const char* name : {".extraJavaOptions", ".defaultJavaOptions"}) {
    std::string key = absl::StrCat("spark.", role, name);
    const std::string options = conf.Get(key);
    for (const char* option : {"-Xms", "-XX:InitialHeapSize", "-XX:MinHeapSize"}) {
      if (options.contains(option)) return key;
    }
  }
  return "";
}

steps::MemoryBounds BoundsOf(const RunPolicySpec& spec, const steps::PodMemory& written, const MemoryRoom& room) {
  const auto within_room = [&](int64_t size) { return std::min({size, room.most.value_or(size), int64_t{INT32_MAX}}); };
  const std::optional<int64_t> asked = BoundOf(spec.sizing.max_memory);
  const int64_t most = asked ? within_room(*asked) : written.total();
  int64_t after_retry = most;
  if (const auto& retry = spec.retry_policy.out_of_memory; retry && !asked)
    after_retry = std::max(most, within_room(spark::MebibytesOf(retry->max_memory).value_or(0)));
  return {std::min({BoundOf(spec.sizing.min_memory).value_or(0), written.total(), most}), most, after_retry,
          room.is_enforced};
}

}  // namespace

absl::Status CheckSizing(const SizingSpec& spec) {
  if (!SizingModeNamed(spec.mode)) return Invalid("spec.sizing.mode: must be Off, Recommend or Auto");
  if (spec.key.size() > kLongestSizingKey)
    return Invalid("spec.sizing.key: must have at most ", kLongestSizingKey, " bytes");
  for (const auto& [field, text] : {std::pair("minMemory", spec.min_memory), std::pair("maxMemory", spec.max_memory)}) {
    if (text && BoundOf(text).value_or(0) <= 0)
      return Invalid("spec.sizing.", field, ": must be a size with a unit, as in 8g or 8Gi");
  }
  if (spec.max_memory && BoundOf(spec.min_memory) > BoundOf(spec.max_memory))
    return Invalid("spec.sizing.minMemory: is above maxMemory");
  return absl::OkStatus();
}

absl::StatusOr<steps::Sizing> ApplySizing(const SizingInput& in, spark::Submission& submission,
                                          std::vector<std::string>& warnings) {
  const SizingSpec& spec = in.spec.sizing;
  RETURN_IF_ERROR(CheckSizing(spec));
  steps::SizingTerms terms = {*SizingModeNamed(spec.mode), spec.key.empty() ? in.default_key : spec.key};
  ASSIGN_OR_RETURN(terms.written, SizesOf(submission));
  terms.bounds = {BoundsOf(in.spec, terms.written.driver, in.driver),
                  BoundsOf(in.spec, terms.written.executor, in.executor)};
  spark::Conf& conf = submission.conf;
  for (const auto& [role, bounds] :
       {std::pair("driver", &terms.bounds.driver), std::pair("executor", &terms.bounds.executor)}) {
    if (const std::string key = KeyThatFixesHeap(conf, role); !key.empty()) {
      bounds->is_enforced = true;
      warnings.push_back(absl::StrCat(conf.FieldOf(key), ": sets an initial heap, so sizing leaves this memory alone"));
    }
  }

  const std::optional<steps::Sizing>& chosen = in.who.sizing;
  if (!chosen || chosen->attempt != in.who.attempt || chosen->terms != terms)
    return steps::Sizing{terms, in.who.attempt, terms.written};
  for (const auto& [role, part] :
       {std::pair("driver", &steps::Sizes::driver), std::pair("executor", &steps::Sizes::executor)}) {
    const steps::PodMemory& memory = chosen->applied.*part;
    if (memory == terms.written.*part) continue;
    conf.Set(absl::StrCat("spark.", role, ".memory"), absl::StrCat(memory.heap, "m"), "spec.sizing");
    conf.Set(absl::StrCat("spark.", role, ".memoryOverhead"), absl::StrCat(memory.overhead, "m"), "spec.sizing");
  }
  ASSIGN_OR_RETURN(const steps::Sizes applied, SizesOf(submission));
  return steps::Sizing{terms, in.who.attempt, applied};
}

absl::Status AnnotateSizing(steps::Sizing sizing, const spark::Submission& submission, Json& pod) {
  ASSIGN_OR_RETURN(const steps::Sizes launched, SizesOf(submission));
  if (launched != sizing.applied) sizing.raised = launched;
  pod["metadata"]["annotations"][kSizingAnnotation] = Dump(EncodeSizing(sizing));
  return absl::OkStatus();
}

std::optional<steps::Sizing> SizingOfDriver(const Json& pod) {
  const std::string& note = Text(At(pod, "metadata", "annotations", kSizingAnnotation));
  return note.empty() ? std::nullopt : DecodeSizing(ParseJson(note).value_or(Json()));
}

}  // namespace spark_operator::apis
