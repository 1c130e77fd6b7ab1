// A resource of any API group, as the commands handle it: the object, and the report on it. Most are applications.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "operator/apis/api_group.h"
#include "operator/kube/object.h"
#include "operator/report/run.h"

namespace spark_operator::cli {

// `group` must have applications.
kube::Resource ApplicationResource(const apis::ApiGroup& group);
// As kubectl prints it: KIND.GROUP/NAME.
std::string QualifiedName(const apis::ApiGroup& group, const apis::Kind& kind, std::string_view name);

struct SparkResource {
  SparkResource(const apis::ApiGroup& group, const apis::Kind& kind, Json object);
  // An application.
  SparkResource(const apis::ApiGroup& group, Json object);

  template <typename Role>
  bool Is() const {
    return std::holds_alternative<Role>(kind->role);
  }
  // Of its group's applications.
  const apis::ApplicationRole& role() const { return *group->applications(); }
  kube::Resource resource() const { return kube::ResourceOf(*kind->names); }
  std::string Path() const { return resource().Path(run.ns, run.name); }
  std::string FullName() const { return QualifiedName(*group, *kind, run.name); }

  const apis::ApiGroup* group;
  const apis::Kind* kind;
  Json object;
  report::Run run;
};

}  // namespace spark_operator::cli
