// SparkConnect in sparkoperator.k8s.io/v1alpha1. No I/O, and any JSON is safe to pass.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "operator/apis/dialect.h"
#include "operator/apis/kubeflow/connect/spec.h"

namespace spark_operator::apis::kubeflow {

struct ConnectObjects {
  Json map;
  Json service;
  Json pod;  // Its kSpecAnnotation changes with every edit that the server must restart for.
  std::string container;
  std::vector<std::string> warnings;
};

// Errors name the field.
absl::StatusOr<ConnectObjects> BuildConnect(const AttemptIdentity& who, const ConnectSpec& spec);

std::string ServerPodName(std::string_view connect);

struct ConnectState {
  absl::Time now;
  int64_t generation = 0;
  bool ready = false;
  std::string pod_name;  // These three are empty while there is none.
  std::string pod_ip;
  std::string service_name;
  std::optional<steps::Cause> obstacle;  // Why the server is not ready.
  std::optional<steps::Cause> refusal;   // Why the objects are not what the spec asks for.
  std::map<std::string, int> executors;  // By phase, in lower case.
};

Glance GlanceAtConnect(const Json& stored);
// Null if there is nothing to write.
Json EncodeConnectStatus(const ConnectState& state, const Json& stored);

}  // namespace spark_operator::apis::kubeflow
