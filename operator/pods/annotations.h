// What the operator writes on the objects that it creates. Running drivers carry these across upgrades.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "operator/apis/dialect.h"
#include "operator/apis/finalizer.h"
#include "operator/kube/object.h"
#include "operator/spark/resources.h"
#include "steps/application/admission.h"

namespace spark_operator::controllers {

using apis::kOutcomeFinalizer;

// On every object: the attempt, and the generation of the spec, that it was built for.
inline constexpr const char* kAttemptAnnotation = "spark.operator/attempt";
inline constexpr const char* kGenerationAnnotation = "spark.operator/generation";

// On the driver pod: the name of Spark's container, and the objects created with it.
inline constexpr const char* kContainerAnnotation = "spark.operator/container";
inline constexpr const char* kCompanionsAnnotation = "spark.operator/companions";
inline constexpr const char* kUiAddressAnnotation = "spark.operator/ui-address";
// On the driver pod too: the millicores and the MiB that it and its initial executors request, with a slash between.
inline constexpr const char* kDemandAnnotation = "spark.operator/demand";

// On an application that came to a namespace with limits: its first resourceVersion, which orders those of one second.
inline constexpr const char* kArrivalAnnotation = "spark.operator/arrival";

// On an application whose attempt another operator launched: the digest of the spec, a slash, and that attempt's name.
inline constexpr const char* kAdoptedAnnotation = "spark.operator/adopted-spec";

// On a cluster's objects: a digest of what was asked for, and the keys of the labels and annotations in it.
inline constexpr const char* kDigestAnnotation = "spark.operator/digest";
inline constexpr const char* kKeysAnnotation = "spark.operator/keys";

kube::Resource ResourceOf(const apis::ApiNames& names);

// Makes the application the owner, and notes the attempt and the generation.
void Mark(const apis::ApiNames& names, const kube::ObjectMeta& application, int64_t attempt, Json& object);

struct Companion {
  const kube::Resource* resource;
  std::string name;
  std::string uid;         // Empty if not known.
  std::string cluster_ip;  // A Service's, as this process saw it.
};

// Null for a kind that is never a companion.
const kube::Resource* CompanionResource(std::string_view api_version, std::string_view kind);

// KIND/NAME/UID, joined by commas. Entries of any other form are skipped.
std::string FormatCompanions(const std::vector<Companion>& companions);
std::vector<Companion> ParseCompanions(std::string_view text);

steps::Demand DemandOf(spark::Amounts requests);
std::string FormatDemand(const steps::Demand& demand);
std::optional<steps::Demand> ParseDemand(std::string_view text);

}  // namespace spark_operator::controllers
