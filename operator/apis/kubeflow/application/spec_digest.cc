#include "operator/apis/kubeflow/application/spec_digest.h"

#include <nlohmann/json.hpp>

#include "operator/apis/kubeflow/digest/digest.h"
#include "operator/apis/kubeflow/names.h"
#include "operator/apis/shared_spec.h"

namespace spark_operator::apis::kubeflow {
namespace {

static_assert(kDigestDigits == SubmissionId::kSpecDigits);

void DropIfEqual(Json& parent, const char* key, const Json& default_value) {
  if (At(parent, key) == default_value) parent.erase(key);
}

bool AllocatesDynamically(const Json& spec) {
  return IsTrue(At(spec, "dynamicAllocation", "enabled")) || EnablesDynamicAllocation(TextMap(At(spec, "sparkConf")));
}

}  // namespace

std::string SpecDigest(const Json& spec) {
  Json rest = spec.is_object() ? spec : Json::object();
  for (const char* key : {"suspend", "timeToLiveSeconds", "labels"}) rest.erase(key);
  static const Json run_policy = SpecReader::Describe<RunPolicySpec>();
  for (const auto& [key, unused] : At(run_policy, "properties").get_ref<const Json::object_t&>()) rest.erase(key);
  DropIfEqual(rest, "mode", "cluster");
  DropIfEqual(rest["restartPolicy"], "type", "Never");
  DropIfEqual(rest["restartPolicy"], "onFailureRetryInterval", 5);
  DropIfEqual(rest["restartPolicy"], "onSubmissionFailureRetryInterval", 5);
  // If sparkConf has the property, the field overrides it, so even its default value counts.
  const Json& conf = At(spec, "sparkConf");
  for (const std::string role : {"driver", "executor"}) {
    if (!conf.contains("spark." + role + ".cores")) DropIfEqual(rest[role], "cores", 1);
    if (!conf.contains("spark." + role + ".memory")) DropIfEqual(rest[role], "memory", "1g");
  }
  DropIfEqual(rest["executor"], "instances", 0);  // It counts as not set.
  if (!conf.contains("spark.executor.instances") && !AllocatesDynamically(spec))
    DropIfEqual(rest["executor"], "instances", 1);
  return DigestV1(std::move(rest));
}

}  // namespace spark_operator::apis::kubeflow
