#include "operator/apis/apache/crds.h"

#include <nlohmann/json.hpp>

#include "operator/apis/apache/object_parts.h"
#include "operator/apis/manifest_schema.h"

namespace spark_operator::apis {
namespace {

constexpr std::string_view kCrds[] = {
#include "operator/apis/apache/crds.inc"
};

}  // namespace

std::span<const std::string_view> ApacheCrds() { return kCrds; }

// The builder checks the executors' template, by Spark's more lenient rules.
std::map<std::string, Json> ApacheSchemas() { return ManifestSchemas(kCrds, EmbeddedType, "executorSpec"); }

}  // namespace spark_operator::apis
