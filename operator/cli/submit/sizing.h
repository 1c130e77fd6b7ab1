// spec.sizing in the applications that `submit` and `rerun` create.
#pragma once

#include <string>

#include "operator/apis/api_group.h"
#include "operator/cli/arguments.h"
#include "operator/manifest/known_policies.h"

namespace spark_operator::cli {

inline constexpr Flag kSizingFlag = {"--sizing", "", "MODE",
                                     "Off, Recommend to measure the job, or Auto to also size its memory"};
inline constexpr Flag kSizingKeyFlag = {"--sizing-key", "", "KEY", "Runs with the same key are sized together"};

// The fields of spec.sizing that those two flags set. Errors name the flag.
absl::StatusOr<StringMap> SizingFields(const Arguments& arguments);
// A manifest of the wrong shape is left for the check to report.
void SetSizingFields(const StringMap& fields, Json& application);

// Whether its spec or a policy turns sizing on, or one of those that could not be read may. `ns` is for an application
// that names none.
bool MayBeSized(const Json& application, const manifest::KnownPolicies& policies, const std::string& ns);

// Gives `job` as the key to an application whose name no other run will have. Without sizing, or with a key from the
// spec or a policy, the application stays as it is: the upstream CRDs have no such field.
void ShareSizingKey(const std::string& job, const manifest::KnownPolicies& policies, const std::string& ns,
                    Json& application);

}  // namespace spark_operator::cli
