#include "operator/cli/application.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace spark_operator::cli {

kube::Resource ApplicationResource(const apis::ApiGroup& group) {
  return kube::ResourceOf(group.applications()->dialect->names());
}

std::string QualifiedName(const apis::ApiGroup& group, std::string_view name) {
  return absl::StrCat(absl::AsciiStrToLower(ApplicationResource(group).kind), ".", group.domain, "/", name);
}

Application::Application(const apis::ApiGroup& group, Json object)
    : group(&group), object(std::move(object)), run(report::DescribeRun(group, this->object)) {}

}  // namespace spark_operator::cli
