// The CPU, memory and devices that Spark gives one "driver" or "executor" container. Errors name the field.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "operator/spark/conf.h"
#include "operator/spark/release.h"

namespace spark_operator::spark {

enum class Language { kJvm, kPython, kR };

// By resource, in cores, bytes or pieces.
using Amounts = std::map<std::string, double>;

inline constexpr const char* kSharedOverheadFactor = "spark.kubernetes.memoryOverheadFactor";

// Python and R need more beside the heap.
inline const char* UsualOverheadFactor(Language language) { return language == Language::kJvm ? "0.1" : "0.4"; }

// The heap and its overhead, and for an executor also Python's and off-heap memory.
absl::StatusOr<int64_t> PodMebibytes(const Conf& conf, std::string_view role, Language language, Release release);

// The overhead beside a heap of that size.
absl::StatusOr<int64_t> OverheadMebibytes(const Conf& conf, std::string_view role, int64_t heap, Language language,
                                          Release release);

// Sets the heap and the overhead so that PodMebibytes becomes `total`. Both keep their share.
absl::Status GrowMemory(Conf& conf, std::string_view role, Language language, Release release, int64_t total);

// A size with a unit, either Spark's, as in 4g, or Kubernetes', as in 4Gi.
std::optional<int64_t> MebibytesOf(std::string_view text);

// Rounded up, and within a range in which sums cannot overflow.
int64_t WholeUnits(double amount);

struct Cores {
  std::string request;
  std::string limit;  // Empty for none.
};
absl::StatusOr<Cores> PodCores(const Conf& conf, std::string_view role);

// Such as GPUs, by the name of their resource.
absl::StatusOr<StringMap> PodDevices(const Conf& conf, std::string_view role);

// Gives Spark's container the requests and limits that Spark would.
absl::Status SizeContainer(const Conf& conf, std::string_view role, Language language, Release release,
                           Json& container);

// As a quantity, in the unit that suits the resource.
std::string FormatAmount(std::string_view resource, double amount);

}  // namespace spark_operator::spark
