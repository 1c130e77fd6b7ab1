// An application as the steps see it: its spec's policy, with what its metadata and its task's other tries add.
#pragma once

#include "operator/controllers/application/context.h"

namespace spark_operator::controllers {

steps::Application PolicyOf(const ApplicationContext& context, const ResourceView& application,
                            const apis::ApplicationSpec& spec);

// Changes with those other applications, so it is read again for each decision.
steps::OtherTries OtherTriesOf(const ApplicationContext& context, const ResourceView& application,
                               const steps::Application& app);

}  // namespace spark_operator::controllers
