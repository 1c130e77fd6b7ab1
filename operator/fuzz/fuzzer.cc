// The entry points for libFuzzer. FUZZ_TARGET names the target.

#include <cstdint>
#include <cstdlib>

#include "operator/fuzz/targets.h"

namespace {

constexpr size_t kCounters = 1 << 18;
// libFuzzer takes every byte in this section for a counter.
[[gnu::section("__libfuzzer_extra_counters")]] uint8_t counters[kCounters];

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the linker's and libFuzzer's.

// GCC reports each basic block by a call, which libFuzzer no longer accepts. So the linker sends it here.
extern "C" [[gnu::no_sanitize_address]] void __wrap___sanitizer_cov_trace_pc() {
  ++counters[(reinterpret_cast<uintptr_t>(__builtin_return_address(0)) * 0x9E3779B97F4A7C15) >> 46];
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const spark_operator::fuzz::Target target = spark_operator::fuzz::Targets().at(std::getenv("FUZZ_TARGET"));
  target({data, size});
  return 0;
}

// NOLINTEND(bugprone-reserved-identifier)
