#include "operator/apis/kubeflow/application/spec_digest.h"

#include <nlohmann/json.hpp>

#include "operator/apis/kubeflow/embedded.h"
#include "operator/apis/kubeflow/properties.h"
#include "operator/apis/run_policy.h"

namespace spark_operator::apis::kubeflow {
namespace {

void DropIfEqual(Json& parent, const char* key, const Json& usual) {
  if (At(parent, key) == usual) parent.erase(key);
}

}  // namespace

std::string SpecDigest(const Json& spec) {
  Json rest = spec.is_object() ? spec : Json::object();
  for (const char* key : {"suspend", "timeToLiveSeconds", "labels"}) rest.erase(key);
  for (const char* key : kRunPolicyFields) rest.erase(key);
  DropIfEqual(rest, "mode", "cluster");
  DropIfEqual(rest["restartPolicy"], "type", "Never");
  DropIfEqual(rest["restartPolicy"], "onFailureRetryInterval", 5);
  DropIfEqual(rest["restartPolicy"], "onSubmissionFailureRetryInterval", 5);
  // Beside a property, the field is no default: it overrides that.
  const Json& conf = At(spec, "sparkConf");
  for (const std::string role : {"driver", "executor"}) {
    if (!conf.contains("spark." + role + ".cores")) DropIfEqual(rest[role], "cores", 1);
    if (!conf.contains("spark." + role + ".memory")) DropIfEqual(rest[role], "memory", "1g");
  }
  if (!conf.contains("spark.executor.instances") && !AllocatesDynamically(spec))
    DropIfEqual(rest["executor"], "instances", 1);
  return DigestOf(std::move(rest));
}

}  // namespace spark_operator::apis::kubeflow
