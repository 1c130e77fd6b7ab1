#include "operator/cli/spark_resource.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace spark_operator::cli {

kube::Resource ApplicationResource(const apis::ApiGroup& group) {
  return kube::ResourceOf(group.applications()->dialect->names());
}

std::string QualifiedName(const apis::ApiGroup& group, const apis::Kind& kind, std::string_view name) {
  return absl::StrCat(absl::AsciiStrToLower(kind.names->kind), ".", group.domain, "/", name);
}

SparkResource::SparkResource(const apis::ApiGroup& group, const apis::Kind& kind, Json object)
    : group(&group),
      kind(&kind),
      object(std::move(object)),
      run(kind.overview == nullptr ? report::DescribeRun(group, this->object)
                                   : report::DescribeOverview(group, kind, this->object)) {}

SparkResource::SparkResource(const apis::ApiGroup& group, Json object)
    : SparkResource(group, *group.KindWith<apis::ApplicationRole>(), std::move(object)) {}

}  // namespace spark_operator::cli
