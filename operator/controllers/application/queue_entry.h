// A cached application as its namespace's queue sees it.
#pragma once

#include <optional>
#include <string>

#include "operator/controllers/application/reconcile.h"

namespace spark_operator::controllers {

// As Admission::Member::read.
std::optional<Admission::Applicant> ReadApplicant(const ReconcileContext& context, const std::string& key,
                                                  const Admission::Applicant* known, bool measures);

// The current attempt's objects. `memory` may be null.
absl::StatusOr<spark::DriverObjects> BuildAttempt(const ReconcileContext& context, const ResourceView& application,
                                                  const apis::ApplicationSpec& spec, const steps::Status& status,
                                                  const AttemptMemory* memory);

}  // namespace spark_operator::controllers
