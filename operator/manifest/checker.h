// What the API server and the operator would make of one document. No I/O but that of the template reader.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "operator/apis/apache/application/apache.h"
#include "operator/apis/kubeflow/application/kubeflow.h"
#include "operator/base/document.h"

namespace spark_operator::cli {

struct Diagnostic {
  bool is_error = false;
  int line = 0;
  std::string text;  // "FIELD: problem", where there is a field.
};

struct Verdict {
  std::vector<Diagnostic> diagnostics;
  std::vector<Json> objects;  // What the resources would get, in the order of creation.
  int resources = 0;          // Of Spark's kinds, right or wrong.
};

class ManifestChecker {
 public:
  // `ns` is for resources that name none.
  ManifestChecker(const std::string& operator_name, std::string ns, spark::TemplateReader read_template,
                  apis::kubeflow::Options kubeflow = {});

  // Documents of other APIs are passed over, and a List is looked into.
  Verdict Check(const Document& document) const;

 private:
  void CheckObject(const Json& object, const Place& place, Verdict& verdict) const;
  void CheckResource(Json resource, const Json& schema, const Place& place, Verdict& verdict) const;
  absl::StatusOr<std::vector<Json>> Build(const Json& resource, std::vector<std::string>& warnings) const;
  absl::StatusOr<std::vector<Json>> BuildFirstRun(const apis::AttemptIdentity& who, const Json& spec,
                                                  std::vector<std::string>& warnings) const;

  const apis::Apache apache_;
  const apis::kubeflow::Kubeflow kubeflow_;
  const std::string ns_;
  const spark::TemplateReader read_template_;
  // By kind.
  const std::map<std::string, Json> apache_schemas_;
  const std::map<std::string, Json> kubeflow_schemas_;
};

}  // namespace spark_operator::cli
