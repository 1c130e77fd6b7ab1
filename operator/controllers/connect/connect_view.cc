#include "operator/controllers/connect/connect_view.h"

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/apis/restore.h"
#include "operator/pods/annotations.h"
#include "operator/pods/pod_reader.h"

namespace spark_operator::controllers {

ConnectPodPtr DecodeConnectPod(const Json& object, const ConnectPodView* /*previous*/) {
  const Json& metadata = At(object, "metadata");
  auto view = std::make_shared<ConnectPodView>();
  view->meta = kube::ReadMeta(object);
  view->phase = absl::AsciiStrToLower(Text(At(object, "status", "phase")));
  if (Text(At(metadata, "labels", "spark-role")) == "executor") {
    view->index_keys = {kube::Key(view->meta.ns, Text(At(metadata, "labels", apis::kubeflow::kConnectLabel)))};
    return view;
  }
  const apis::ApiNames& names = apis::kubeflow::ConnectNames();
  const Json& owner = kube::OwnerOfKind(metadata, names.api_version, names.kind);
  view->connect_key = kube::Key(view->meta.ns, Text(At(owner, "name")));
  view->owner_uid = Text(At(owner, "uid"));
  view->may_be_adopted =
      apis::IsRestoredWithoutOwner(metadata) && At(metadata, "labels").contains(apis::kubeflow::kConnectLabel);
  // Without the annotation, as on another operator's server, it is not certain which container is Spark's.
  const bool ends_with_container = Text(At(object, "spec", "restartPolicy")) == "Never" &&
                                   At(metadata, "annotations").contains(pods::kContainerAnnotation);
  using enum observers::OnContainerExit;
  view->server = {.name = view->meta.name,
                  .ip = Text(At(object, "status", "podIP")),
                  .spec_digest = Text(At(metadata, "annotations", apis::kSpecAnnotation)),
                  .created = Timestamp(At(metadata, "creationTimestamp")).value_or(absl::UnixEpoch()),
                  .verdict = observers::JudgeServer(pods::ReadPod(view->meta, object, nullptr),
                                                    ends_with_container ? kServerEnds : kKubeletRestartsIt),
                  .deleting = view->meta.deletion_time.has_value(),
                  .is_half_deleted = view->meta.IsGone()};
  return view;
}

}  // namespace spark_operator::controllers
