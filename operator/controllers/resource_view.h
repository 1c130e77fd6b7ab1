// An application as the cache holds it.
#pragma once

#include <string>

#include "operator/kube/object.h"

namespace spark_operator::controllers {

// Spec and status stay text, a tenth of the size of a JSON tree, until a reconcile needs them.
struct ApplicationView : kube::Object {
  std::string spec;
  std::string status;  // Empty until the first write.
  bool is_sentinel = false;
};
using ApplicationPtr = std::shared_ptr<const ApplicationView>;

kube::ObjectPtr DecodeApplication(const Json& object, const kube::Object* previous);

}  // namespace spark_operator::controllers
