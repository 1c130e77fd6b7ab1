// What the steps need to know of a spec, which is mostly in spec.applicationTolerations.
#pragma once

#include "operator/apis/apache/application/spec.h"
#include "steps/application/application.h"

namespace spark_operator::apis {

steps::Application PolicyOf(const ApacheSpec& spec);

}  // namespace spark_operator::apis
