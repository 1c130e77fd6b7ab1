#include "operator/base/suggest.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace spark_operator {
namespace {

// Insertions, removals, replacements and swaps of neighbours.
size_t EditDistance(const std::string& a, const std::string& b) {
  std::vector<size_t> row(b.size() + 1);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string Nearest(std::string_view word, const std::vector<std::string>& candidates, size_t max_distance) {
  const std::string lower = absl::AsciiStrToLower(word);
  size_t best = std::clamp<size_t>(word.size() / 3, 1, max_distance) + 1;
  std::string nearest;
  for (const std::string& candidate : candidates) {
    if (std::max(word.size(), candidate.size()) - std::min(word.size(), candidate.size()) >= best) continue;
    if (const size_t distance = EditDistance(lower, absl::AsciiStrToLower(candidate)); distance < best) {
      best = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string DidYouMean(std::string_view word, const std::vector<std::string>& candidates) {
  std::string nearest = Nearest(word, candidates);
  // A name with its ending left off, such as podTemplate for podTemplateSpec.
  for (const std::string& candidate : candidates) {
    if (nearest.empty() && word.size() >= 4 && candidate.starts_with(word)) nearest = candidate;
  }
  return nearest.empty() ? "" : absl::StrCat("; did you mean \"", nearest, "\"?");
}

}  // namespace spark_operator
