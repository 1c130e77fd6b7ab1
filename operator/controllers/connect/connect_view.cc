#include "operator/controllers/connect/connect_view.h"

#include "absl/strings/ascii.h"
#include "observers/driver_running.h"
#include "observers/driver_start.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/controllers/framework/owned_view.h"
#include "operator/pods/annotations.h"
#include "operator/pods/pod_reader.h"

namespace spark_operator::controllers {

kube::ObjectPtr DecodeConnectPod(const Json& object, const kube::Object* /*previous*/) {
  const Json& metadata = At(object, "metadata");
  auto view = std::make_shared<ConnectPodView>();
  view->meta = kube::ReadMeta(object);
  view->phase = absl::AsciiStrToLower(Text(At(object, "status", "phase")));
  view->is_executor = Text(At(metadata, "labels", "spark-role")) == "executor";
  if (view->is_executor) {
    view->index_keys = {MembersOfCluster(view->meta.ns, Text(At(metadata, "labels", apis::kubeflow::kConnectLabel)))};
    return view;
  }
  const apis::ApiNames& names = apis::kubeflow::ConnectNames();
  const Json& owner = kube::OwnerOfKind(metadata, names.api_version, names.kind);
  view->connect_key = kube::Key(view->meta.ns, Text(At(owner, "name")));
  view->connect_uid = Text(At(owner, "uid"));
  view->spec = Text(At(metadata, "annotations", apis::kSpecAnnotation));
  view->ip = Text(At(object, "status", "podIP"));
  view->created = Timestamp(At(metadata, "creationTimestamp")).value_or(absl::UnixEpoch());

  const observers::Pod pod = ReadPod(view->meta, object, nullptr);
  const std::optional<observers::Ending> ending = observers::DriverEnding(pod);
  // A sidecar can keep the pod running without Spark.
  const bool spark_is_over = pod.spark() != nullptr && pod.spark()->exit &&
                             Text(At(object, "spec", "restartPolicy")) == "Never" &&
                             At(metadata, "annotations").contains(kContainerAnnotation);
  view->has_ended = pod.terminal() || spark_is_over;
  view->ready = pod.ready && !view->has_ended && !pod.deletion;
  view->trouble = view->has_ended && ending ? ending->cause : observers::Obstacle(pod, "Its pod");
  return view;
}

}  // namespace spark_operator::controllers
