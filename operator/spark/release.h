// The releases of Spark whose drivers are built differently.
#pragma once

#include <string_view>

namespace spark_operator::spark {

// k35 stands for all of 3.x, and k40 for 4.0 and everything newer.
enum class Release { kBefore3, k35, k40 };

// Reads 3.5.1, v4_2_0 or 3.5.0-vendor. Text that is no version counts as the newest.
Release ReleaseOf(std::string_view version);

// For what a minor release changed. A version without a minor number counts as the newest of its major.
bool IsBefore(std::string_view version, int major, int minor);

// Whether we know all of its Kubernetes properties, which holds up to 4.1.
bool IsKnownRelease(std::string_view version);

}  // namespace spark_operator::spark
