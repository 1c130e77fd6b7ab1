// A finalizer that the operator must be able to remove, and where to look for it.
#pragma once

#include <string_view>
#include <variant>

#include "operator/apis/dialect.h"

namespace spark_operator::apis {

// Holds a driver pod until its ending is in status.
inline constexpr const char* kOutcomeFinalizer = "spark.operator/outcome";

struct Finalizer {
  struct OnResources {
    const ApiNames* kind;
  };
  struct OnPods {
    std::string_view label;  // All such pods have it.
  };
  enum class IfForbidden {
    kFail,
    kIgnore,
    // If the objects may not be listed, the user has no rights to the API group, and other groups are still released.
    kSkipGroup,
  };

  std::string_view name;
  std::variant<OnResources, OnPods> holders;
  IfForbidden if_forbidden = IfForbidden::kFail;
};

}  // namespace spark_operator::apis
