// The process's environment as a value, which tests can replace.
#pragma once

#include <unistd.h>

#include <string_view>

#include "operator/base/json.h"

namespace spark_operator {

inline StringMap ProcessEnvironment() {
  StringMap variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    if (equals != std::string_view::npos) variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

}  // namespace spark_operator
