// Included first in every sanitized compilation. Under ASan, Abseil's headers change layouts and poison memory,
// which its prebuilt libraries do not expect.
#pragma once

#include "absl/base/config.h"

#undef ABSL_HAVE_ADDRESS_SANITIZER
