// Finding what a mistyped name was meant to be.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spark_operator {

// The nearest candidate within a few slips, fewer for a short word, case aside, or the empty string.
std::string Nearest(std::string_view word, const std::vector<std::string>& candidates, size_t most_slips = 3);

// `; did you mean "NEAREST"?`, or the empty string.
std::string DidYouMean(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace spark_operator
