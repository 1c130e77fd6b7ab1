// Finding what a mistyped name was meant to be.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spark_operator {

// The candidate with the smallest edit distance, ignoring case, or the empty string if none is close.
// A short word allows less than `max_distance`.
std::string Nearest(std::string_view word, const std::vector<std::string>& candidates, size_t max_distance = 3);

// `; did you mean "NEAREST"?`, or the empty string.
std::string DidYouMean(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace spark_operator
