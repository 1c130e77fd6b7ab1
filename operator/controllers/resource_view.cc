#include "operator/controllers/application_view.h"

#include <nlohmann/json.hpp>

#include "sentinel/health.h"

namespace spark_operator::controllers {

kube::ObjectPtr DecodeApplication(const Json& object, const kube::Object* /*previous*/) {
  auto view = std::make_shared<ApplicationView>();
  view->meta = kube::ReadMeta(object);
  view->spec = Dump(At(object, "spec"));
  if (const Json& status = At(object, "status"); !status.empty()) view->status = Dump(status);
  view->spec.shrink_to_fit();
  view->status.shrink_to_fit();
  view->is_sentinel = sentinel::IsSentinel(Text(At(object, "metadata", "labels", sentinel::kLabel)));
  return view;
}

}  // namespace spark_operator::controllers
