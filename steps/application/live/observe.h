// Shared by the steps that may meet a driver whose run is over.
#pragma once

#include "observers/driver_running.h"
#include "steps/application/decision.h"

namespace spark_operator::steps {

MoveTo RecordEnding(const observers::Ending& ending);

}  // namespace spark_operator::steps
