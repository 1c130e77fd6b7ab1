// An application or a cluster as the cache holds it.
#pragma once

#include <string>

#include "operator/kube/object.h"

namespace spark_operator::controllers {

// Spec and status stay text, a tenth of the size of a JSON tree, until a reconcile needs them.
struct ResourceView : kube::Object {
  std::string spec;
  std::string status;  // Empty until the first write.
  bool is_sentinel = false;
};
using ResourcePtr = std::shared_ptr<const ResourceView>;

kube::ObjectPtr DecodeResource(const Json& object, const kube::Object* previous);

}  // namespace spark_operator::controllers
