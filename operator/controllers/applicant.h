// A cached application as its namespace's queue sees it.
#pragma once

#include <optional>
#include <string>

#include "operator/controllers/reconcile.h"

namespace spark_operator::controllers {

// As Admission::Member::read.
std::optional<Admission::Applicant> ReadApplicant(const ReconcileContext& context, const std::string& key,
                                                  const Admission::Applicant* known, bool measures);

// What the attempt's objects are built from. `memory` may be null.
apis::AttemptIdentity IdentityOf(const ResourceView& application, const steps::Status& status,
                                 const AttemptMemory* memory);

}  // namespace spark_operator::controllers
