// Visiting a variant with one lambda for each alternative. A missing one does not compile.
#pragma once

#include <utility>
#include <variant>

#include "absl/functional/overload.h"

namespace spark_operator::steps {

template <typename Variant, typename... Cases>
decltype(auto) Visit(Variant&& variant, Cases&&... cases) {
  return std::visit(absl::Overload{std::forward<Cases>(cases)...}, std::forward<Variant>(variant));
}

}  // namespace spark_operator::steps
