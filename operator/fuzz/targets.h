// What the fuzzer tries: each of our parsers, with what must hold of its result.
#pragma once

#include <map>
#include <string_view>

namespace spark_operator::fuzz {

// Aborts or throws on a fault. Its seeds, with every input that once found one, are in seeds/NAME.
using Target = void (*)(std::string_view input);

// By name.
std::map<std::string_view, Target> TextTargets();
std::map<std::string_view, Target> ResourceTargets();

inline std::map<std::string_view, Target> Targets() {
  std::map<std::string_view, Target> all = TextTargets();
  all.merge(ResourceTargets());
  return all;
}

}  // namespace spark_operator::fuzz
