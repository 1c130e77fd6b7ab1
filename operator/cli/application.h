// An application of any API group, as the commands handle it: the object, and the report on its run.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "operator/apis/api_group.h"
#include "operator/kube/object.h"
#include "operator/report/run.h"

namespace spark_operator::cli {

// For these two, `group` must have applications.
kube::Resource ApplicationResource(const apis::ApiGroup& group);
// As kubectl prints it: KIND.GROUP/NAME.
std::string QualifiedName(const apis::ApiGroup& group, std::string_view name);

struct Application {
  Application(const apis::ApiGroup& group, Json object);

  const apis::ApplicationRole& role() const { return *group->applications(); }
  kube::Resource resource() const { return ApplicationResource(*group); }
  std::string Path() const { return resource().Path(run.ns, run.name); }
  std::string FullName() const { return QualifiedName(*group, run.name); }

  const apis::ApiGroup* group;
  Json object;
  report::Run run;
};

}  // namespace spark_operator::cli
