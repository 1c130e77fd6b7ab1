// Writes a ZIP archive, the form in which Spark takes a Python package.
#pragma once

#include <string>

#include "operator/base/json.h"

namespace spark_operator::cli {

// `entries` has the contents by path, where a folder's ends with a slash. There must be fewer than 65,536, and less
// than 4 GiB. The same entries always give the same bytes.
std::string Zip(const StringMap& entries);

}  // namespace spark_operator::cli
