// A Connect server's .status. The upstream CRD has room for all of it.

#include "absl/strings/str_cat.h"
#include "operator/apis/conditions.h"
#include "operator/apis/kubeflow/connect/connect.h"
#include "operator/spark/objects.h"

namespace spark_operator::apis::kubeflow {
namespace {

Json ReadyCondition(const steps::ConnectStatus& status, const StatusContext& context, const Json& stored) {
  const std::optional<steps::Cause>& why = status.obstacle ? status.obstacle : status.refusal;
  Json condition =
      Condition(stored, "ServerPodReady", status.ready,
                {steps::Reason::Named(status.ready ? "ServerPodReady" : "ServerPodNotReady")}, context.now);
  condition["message"] =
      status.ready ? "The server is ready." : absl::StrCat("The server is not ready.", why ? " " + why->message : "");
  condition["observedGeneration"] = context.generation;
  return condition;
}

}  // namespace

StatusSummary SummarizeConnect(const Json& stored) {
  const std::string& state = Text(At(stored, "state"));
  return {state.empty() ? "" : state == "Ready" ? "Ready" : "NotReady"};
}

steps::ConnectStatus DecodeConnectStatus(const Json& stored) {
  const Json& server = At(stored, "server");
  steps::ConnectStatus status = {.ready = Text(At(stored, "state")) == "Ready",
                                 .pod_name = Text(At(server, "podName")),
                                 .pod_ip = Text(At(server, "podIp")),
                                 .service_name = Text(At(server, "serviceName"))};
  if (const std::optional<steps::Waiting> waiting = DecodeWaiting(stored)) status.refusal = waiting->cause;
  if (const Json& executors = At(stored, "executors"); executors.is_object()) {
    for (const auto& [phase, count] : executors.items())
      status.executors[phase] = static_cast<int>(Integer(count).value_or(0));
  }
  return status;
}

Json EncodeConnectStatus(const steps::ConnectStatus& status, const StatusContext& context, const Json& stored) {
  Json json;
  json["state"] = status.ready ? "Ready" : "NotReady";
  json["server"] =
      spark::Fields({{"podName", status.pod_name}, {"podIp", status.pod_ip}, {"serviceName", status.service_name}});
  if (!status.executors.empty()) json["executors"] = status.executors;
  json["conditions"].push_back(ReadyCondition(status, context, stored));
  if (status.refusal) json["conditions"].push_back(Condition(stored, "Waiting", true, *status.refusal, context.now));
  json["startTime"] = At(stored, "startTime").is_null() ? Json(FormatTimestamp(context.now)) : At(stored, "startTime");
  json["lastUpdateTime"] = At(stored, "lastUpdateTime");
  if (MergePatchBetween(stored, json).empty()) return nullptr;
  json["lastUpdateTime"] = FormatTimestamp(context.now);
  return json;
}

}  // namespace spark_operator::apis::kubeflow
