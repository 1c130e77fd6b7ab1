// Included first, and precompiled, in every sanitized compilation.
#include "absl/base/config.h"

// Under ASan, Abseil's headers change layouts and poison memory, which its prebuilt libraries do not expect.
#undef ABSL_HAVE_ADDRESS_SANITIZER

// What most files read. The optimised build lacks these, and so still finds a missing include.
#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <span>

#include <nlohmann/json.hpp>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
