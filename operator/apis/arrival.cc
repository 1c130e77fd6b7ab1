#include "operator/apis/arrival.h"

#include <string_view>

#include "absl/strings/numbers.h"

namespace spark_operator::apis {

int64_t ArrivalOf(const Json& metadata, bool is_untouched) {
  std::string_view version = Text(At(metadata, "annotations", kArrivalAnnotation));
  if (version.empty() && is_untouched) version = Text(At(metadata, "resourceVersion"));
  int64_t arrival = 0;
  return absl::SimpleAtoi(version, &arrival) ? arrival : 0;
}

}  // namespace spark_operator::apis
