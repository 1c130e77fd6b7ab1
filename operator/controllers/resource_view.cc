#include "operator/controllers/resource_view.h"

#include <nlohmann/json.hpp>

#include "sentinel/health.h"

namespace spark_operator::controllers {

kube::ObjectPtr DecodeResource(const Json& object, const kube::Object* /*previous*/) {
  auto view = std::make_shared<ResourceView>();
  view->meta = kube::ReadMeta(object);
  view->spec = Dump(At(object, "spec"));
  if (const Json& status = At(object, "status"); !status.empty()) view->status = Dump(status);
  view->spec.shrink_to_fit();
  view->status.shrink_to_fit();
  view->is_sentinel = sentinel::IsSentinel(Text(At(object, "metadata", "labels", sentinel::kLabel)));
  return view;
}

}  // namespace spark_operator::controllers
