// How an object that came back from a backup is recognised. Velero gives it a new uid and two labels, and leaves out
// its owners.
#pragma once

#include <string_view>

#include "operator/base/json.h"

namespace spark_operator::apis {

inline constexpr const char* kRestoreLabel = "velero.io/restore-name";

// False for a restored object that someone has since saved and applied again.
bool WasRestored(const Json& metadata);
bool IsRestoredWithoutOwner(const Json& metadata);

// For labels that are copied to new objects, which would otherwise pass for restored.
StringMap WithoutRestoreLabels(StringMap labels);

}  // namespace spark_operator::apis
