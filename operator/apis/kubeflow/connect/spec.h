// The spec of a SparkConnect. The CRD describes each field.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "operator/apis/kubeflow/common_spec.h"

namespace spark_operator::apis::kubeflow {

struct ConnectRoleSpec {
  std::optional<int64_t> cores;
  std::string core_request;
  std::string core_limit;
  std::string memory;
  std::optional<GpuSpec> gpu;
  Json pod_template;

  void ReadCommon(SpecReader& in);
};

struct ConnectServerSpec : ConnectRoleSpec {
  Json service;

  void Read(SpecReader& in);
};

struct ConnectExecutorSpec : ConnectRoleSpec {
  std::optional<int64_t> instances;

  void Read(SpecReader& in);
};

struct ConnectSpec : CommonSpec {
  JarsSpec deps;
  ConnectServerSpec server;
  ConnectExecutorSpec executor;

  // These two are derived from the whole spec.
  absl::StatusOr<std::vector<std::string>> embedded_check = std::vector<std::string>();  // What CheckEmbedded returned.
  std::string digest;  // Of all but server.service, which can change without a restart.

  void Read(SpecReader& in);
};

// Any JSON is safe to pass. What is wrong with it is reported by BuildConnect.
ConnectSpec DecodeConnectSpec(const Json& spec);

}  // namespace spark_operator::apis::kubeflow
