#include "operator/apis/kubeflow/crds.h"

#include <nlohmann/json.hpp>

#include "operator/apis/kubeflow/embedded.h"
#include "operator/apis/manifest_schema.h"

namespace spark_operator::apis::kubeflow {
namespace {

constexpr std::string_view kCrds[] = {
#include "operator/apis/kubeflow/crds.inc"
};

}  // namespace

std::span<const std::string_view> Crds() { return kCrds; }

std::map<std::string, Json> Schemas() { return ManifestSchemas(kCrds, EmbeddedType); }

}  // namespace spark_operator::apis::kubeflow
