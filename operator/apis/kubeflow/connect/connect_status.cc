// A Connect server's .status. The upstream CRD has room for all of it.

#include "absl/strings/str_cat.h"
#include "operator/apis/conditions.h"
#include "operator/apis/kubeflow/connect/connect.h"
#include "operator/spark/objects.h"

namespace spark_operator::apis::kubeflow {
namespace {

Json ReadyCondition(const ConnectState& state, const Json& stored) {
  const std::optional<steps::Cause>& why = state.obstacle ? state.obstacle : state.refusal;
  Json condition = Condition(stored, "ServerPodReady", state.ready,
                             {state.ready ? "ServerPodReady" : "ServerPodNotReady"}, state.now);
  condition["message"] =
      state.ready ? "The server is ready." : absl::StrCat("The server is not ready.", why ? " " + why->message : "");
  condition["observedGeneration"] = state.generation;
  return condition;
}

}  // namespace

Glance GlanceAtConnect(const Json& stored) {
  const std::string& state = Text(At(stored, "state"));
  return {state.empty() ? "" : state == "Ready" ? "Ready" : "NotReady"};
}

Json EncodeConnectStatus(const ConnectState& state, const Json& stored) {
  Json json;
  json["state"] = state.ready ? "Ready" : "NotReady";
  json["server"] =
      spark::Fields({{"podName", state.pod_name}, {"podIp", state.pod_ip}, {"serviceName", state.service_name}});
  if (!state.executors.empty()) json["executors"] = state.executors;
  json["conditions"].push_back(ReadyCondition(state, stored));
  if (state.refusal) json["conditions"].push_back(Condition(stored, "Waiting", true, *state.refusal, state.now));
  json["startTime"] = At(stored, "startTime").is_null() ? Json(FormatTimestamp(state.now)) : At(stored, "startTime");
  json["lastUpdateTime"] = At(stored, "lastUpdateTime");
  if (MergePatchBetween(stored, json).empty()) return nullptr;
  json["lastUpdateTime"] = FormatTimestamp(state.now);
  return json;
}

}  // namespace spark_operator::apis::kubeflow
