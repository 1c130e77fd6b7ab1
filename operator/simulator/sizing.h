// Jobs that size themselves, and what must hold for them.
#pragma once

#include "operator/simulator/world.h"

namespace spark_operator::simulator {

void AskForSizing(Json& spec);

// What to add to the terminated state of Spark's container: a measurement of a light job, or an OOM kill.
Json HowSizedDriverEnds(World& world, int exit_code);

// Gives the key a past, so that the first job is shrunk already. From then on it checks each launch and each write.
void CheckSizing(World* world);

}  // namespace spark_operator::simulator
