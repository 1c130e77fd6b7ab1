// Seeded input for property tests. --gtest_random_seed=N tries other input.
#pragma once

#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>

namespace spark_operator {

class Random {
 public:
  size_t Below(size_t limit) { return engine_() % limit; }

  template <typename T>
  T OneOf(const std::vector<T>& choices) {
    return choices[Below(choices.size())];
  }

  std::string TextOf(const std::vector<std::string>& pieces, size_t most) {
    std::string text;
    for (size_t count = Below(most + 1); count > 0; --count) text += OneOf(pieces);
    return text;
  }

  // Whatever some format treats specially.
  std::string AwkwardText() {
    return TextOf({"a", "u", "0", "1", "e", " ", "\t", "\n",  "\r",   "\f",   "\\", "=",      ":",      "#",  "!", "\"",
                   "'", "$", "(", "-", ".", "~", "{",  "yes", "\x01", "\x7F", "é",  "\u0085", "\u2028", "数", "😀"},
                  8);
  }

 private:
  std::mt19937_64 engine_{static_cast<uint64_t>(GTEST_FLAG_GET(random_seed))};
};

}  // namespace spark_operator
