#include "operator/apis/kubeflow/connect/spec.h"

#include "operator/apis/kubeflow/digest/digest.h"
#include "operator/apis/kubeflow/embedded.h"

namespace spark_operator::apis::kubeflow {

void ConnectRoleSpec::ReadCommon(SpecReader& in) {
  in("cores", cores);
  in("coreRequest", core_request);
  in("coreLimit", core_limit);
  in("memory", memory);
  in("gpu", gpu);
  in("template", pod_template);
}

void ConnectServerSpec::Read(SpecReader& in) {
  ReadCommon(in);
  in("service", service);
}

void ConnectExecutorSpec::Read(SpecReader& in) {
  ReadCommon(in);
  in("instances", instances);
}

void ConnectSpec::Read(SpecReader& in) {
  ReadCommon(in);
  in("deps", deps);
  in("server", server);
  in("executor", executor);
}

ConnectSpec DecodeConnectSpec(const Json& spec) {
  Json json = spec;
  DropNulls(json);
  auto decoded = SpecReader::Decode<ConnectSpec>(json);
  decoded.embedded_check = CheckEmbedded(json);
  if (At(json, "server").is_object()) json["server"].erase("service");
  decoded.digest = DigestV1(std::move(json));
  return decoded;
}

}  // namespace spark_operator::apis::kubeflow
