// Small helpers for writing Kubernetes objects.
#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include "operator/base/json.h"

namespace spark_operator::spark {

// An object of text values, without those that are empty.
Json Fields(std::initializer_list<std::pair<const char*, std::string_view>> fields);
Json NewObject(std::string_view kind, std::string_view name, std::string_view api_version = "v1");
Json NewConfigMap(std::string_view name, std::string_view key, std::string_view content);

// The API server rejects allowPrivilegeEscalation: false for such a container.
bool NeedsPrivilegeEscalation(const Json& container);
// For each container of a PodSpec that neither decides for itself nor is privileged.
void ForbidPrivilegeEscalation(Json& spec);

}  // namespace spark_operator::spark
