// A measurement as JSON. The listener, status and the sizing history all have it in this form.
#pragma once

#include "observers/measurement.h"
#include "operator/base/json.h"

namespace spark_operator::apis {

// Leaves out what is zero.
Json EncodeMeasurement(const observers::Measurement& measurement);
// Any JSON is safe to pass. What is missing, mistyped or negative is zero, and no figure is so large that sums and
// products of a few could overflow.
observers::Measurement DecodeMeasurement(const Json& json);

}  // namespace spark_operator::apis
