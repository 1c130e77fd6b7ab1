// The fields that applications and Connect servers both turn into Spark properties.
#pragma once

#include <string>
#include <string_view>

#include "operator/spark/conf.h"

namespace spark_operator::apis::kubeflow {

// Why sparkConf may not hold this key, or the empty string.
std::string_view WhyRefused(std::string_view key);

// spec.sparkConf, without a key that is refused.
absl::StatusOr<spark::Conf> UsersConf(const Json& spec, const std::string& ns);

// Sets the property from the text, number, switch or list at `path`, such as "driver.cores", unless that is empty.
void CopyField(const Json& spec, std::string_view path, const std::string& key, spark::Conf& conf);
// The same for each entry of a map, whose key follows `prefix`.
void CopyMap(const Json& spec, std::string_view path, const std::string& prefix, spark::Conf& conf);

// A resource's own labels on the pods of a role, except those that mean something to Spark or Kueue.
void InheritLabels(const StringMap& labels, std::string_view role, spark::Conf& conf);

absl::Status SetDynamicAllocation(const Json& spec, spark::Conf& conf);
bool AllocatesDynamically(const Json& spec);

}  // namespace spark_operator::apis::kubeflow
