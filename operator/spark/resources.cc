#include "operator/spark/resources.h"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "absl/numeric/int128.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "operator/base/quantity.h"
#include "operator/base/status.h"

namespace spark_operator::spark {
namespace {

absl::StatusOr<int64_t> OffHeapMebibytes(const Conf& conf) {
  constexpr const char* kSize = "spark.memory.offHeap.size";
  ASSIGN_OR_RETURN(const bool enabled, conf.Flag("spark.memory.offHeap.enabled", false));
  if (!enabled) return 0;
  // This one counts in bytes where it has no unit.
  const absl::StatusOr<int64_t> bytes = conf.Number(kSize, 0, 0, INT64_MAX);
  return bytes.ok() ? *bytes >> 20 : conf.Mebibytes(kSize, 0);
}

// Checked here because the API server's complaint about a quantity names no field.
absl::StatusOr<std::string> CoreCount(const Conf& conf, std::string_view key, std::string_view otherwise) {
  std::string text = conf.Get(key, otherwise);
  if (ParseQuantity(text).value_or(-1) < 0) return conf.Error(key, "must be a number of cores, as in 2, 0.5 or 500m");
  return text;
}

}  // namespace

absl::StatusOr<int64_t> OverheadMebibytes(const Conf& conf, std::string_view role, int64_t heap, Language language,
                                          Release release) {
  const std::string own = absl::StrCat("spark.", role, ".");
  ASSIGN_OR_RETURN(const double shared_factor,
                   conf.Factor(kSharedOverheadFactor, *ParseQuantity(UsualOverheadFactor(language))));
  ASSIGN_OR_RETURN(const double factor, conf.Factor(own + "memoryOverheadFactor", shared_factor));
  int64_t least = 384;
  if (release >= Release::k40) {
    ASSIGN_OR_RETURN(least, conf.Mebibytes(own + "minMemoryOverhead", least));
  }
  const auto share = static_cast<int64_t>(std::min<double>(factor * static_cast<double>(heap), INT32_MAX));
  const std::string key = own + "memoryOverhead";
  return conf.Mebibytes(conf.Has(key) ? key : absl::StrCat("spark.yarn.", role, ".memoryOverhead"),
                        std::max(share, least));
}

absl::StatusOr<int64_t> PodMebibytes(const Conf& conf, std::string_view role, Language language, Release release) {
  ASSIGN_OR_RETURN(const int64_t heap, conf.Mebibytes(absl::StrCat("spark.", role, ".memory"), 1024));
  ASSIGN_OR_RETURN(const int64_t overhead, OverheadMebibytes(conf, role, heap, language, release));
  if (role == "driver") return heap + overhead;
  ASSIGN_OR_RETURN(const int64_t python, conf.Mebibytes("spark.executor.pyspark.memory", 0));
  ASSIGN_OR_RETURN(const int64_t off_heap, OffHeapMebibytes(conf));
  return heap + overhead + off_heap + (language == Language::kPython ? python : 0);
}

absl::Status GrowMemory(Conf& conf, std::string_view role, Language language, Release release, int64_t total) {
  const std::string heap_key = absl::StrCat("spark.", role, ".memory");
  ASSIGN_OR_RETURN(const int64_t before, PodMebibytes(conf, role, language, release));
  ASSIGN_OR_RETURN(const int64_t heap, conf.Mebibytes(heap_key, 1024));
  ASSIGN_OR_RETURN(const int64_t overhead, OverheadMebibytes(conf, role, heap, language, release));
  const int64_t more_heap = before > 0 ? static_cast<int64_t>(absl::int128(total - before) * heap / before) : 0;
  conf.Set(heap_key, absl::StrCat(heap + more_heap, "m"));
  conf.Set(heap_key + "Overhead", absl::StrCat(overhead + total - before - more_heap, "m"));
  return absl::OkStatus();
}

std::optional<int64_t> MebibytesOf(std::string_view text) {
  if (text.ends_with('i')) {
    const double mebibytes = ParseQuantity(text).value_or(-1) / (1 << 20);
    return mebibytes >= 0 && mebibytes <= INT32_MAX ? std::optional(static_cast<int64_t>(mebibytes)) : std::nullopt;
  }
  const absl::StatusOr<int64_t> size = Conf({{"", std::string(text)}}, "").Mebibytes("", 0);
  return size.ok() && !text.empty() && absl::ascii_isalpha(text.back()) ? std::optional(*size) : std::nullopt;
}

int64_t WholeUnits(double amount) {
  // Sums of thousandths are not exact.
  return amount > 0 ? static_cast<int64_t>(std::min(std::ceil(amount - 1e-6), 1e12)) : 0;
}

absl::StatusOr<Cores> PodCores(const Conf& conf, std::string_view role) {
  const std::string own = absl::StrCat("spark.kubernetes.", role, ".");
  const std::string limit_key = own + "limit.cores";
  ASSIGN_OR_RETURN(const int64_t count, conf.Number(absl::StrCat("spark.", role, ".cores"), 1, 1, INT32_MAX));
  Cores cores;
  ASSIGN_OR_RETURN(cores.request, CoreCount(conf, own + "request.cores", absl::StrCat(count)));
  if (!conf.Has(limit_key)) return cores;
  ASSIGN_OR_RETURN(cores.limit, CoreCount(conf, limit_key, ""));
  // In thousandths, since 0.3 and 300m differ as doubles.
  if (std::round(*ParseQuantity(cores.limit) * 1000) < std::round(*ParseQuantity(cores.request) * 1000))
    return conf.Error(limit_key, "is below the request of " + cores.request);
  return cores;
}

absl::StatusOr<StringMap> PodDevices(const Conf& conf, std::string_view role) {
  const std::string prefix = absl::StrCat("spark.", role, ".resource.");
  StringMap devices;
  for (const auto& [key, value] : conf.Under(prefix)) {
    const std::string name = key.substr(0, key.find('.'));
    const std::string amount_key = absl::StrCat(prefix, name, ".amount");
    const std::string vendor_key = absl::StrCat(prefix, name, ".vendor");
    if (!conf.Has(amount_key)) return conf.Error(amount_key, "is required");
    ASSIGN_OR_RETURN(const int64_t amount, conf.Number(amount_key, 0, 0, INT32_MAX));
    if (amount == 0) continue;
    if (!conf.Has(vendor_key)) return conf.Error(vendor_key, "is required, as in nvidia.com");
    devices[absl::StrCat(conf.Get(vendor_key), "/", name)] = absl::StrCat(amount);
  }
  return devices;
}

absl::Status SizeContainer(const Conf& conf, std::string_view role, Language language, Release release,
                           Json& container) {
  ASSIGN_OR_RETURN(const Cores cores, PodCores(conf, role));
  ASSIGN_OR_RETURN(const StringMap devices, PodDevices(conf, role));
  ASSIGN_OR_RETURN(const int64_t memory, PodMebibytes(conf, role, language, release));
  Json& resources = container["resources"];
  resources["requests"]["cpu"] = cores.request;
  resources["requests"]["memory"] = resources["limits"]["memory"] = absl::StrCat(memory, "Mi");
  if (!cores.limit.empty()) resources["limits"]["cpu"] = cores.limit;
  for (const auto& [name, amount] : devices) resources["limits"][name] = amount;
  return absl::OkStatus();
}

std::string FormatAmount(std::string_view resource, double amount) {
  const double thousandths = std::round(amount * 1000);
  if (resource.ends_with("cpu") && std::fmod(thousandths, 1000) != 0) return absl::StrFormat("%.0fm", thousandths);
  const bool is_bytes = resource.ends_with("memory") || resource.ends_with("storage");
  if (is_bytes && std::fmod(amount, 1 << 20) == 0) return absl::StrFormat("%.0fMi", amount / (1 << 20));
  return absl::StrFormat("%.0f", std::ceil(thousandths / 1000));
}

}  // namespace spark_operator::spark
