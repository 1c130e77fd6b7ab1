#include "operator/apis/native/policy.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "operator/apis/conditions.h"
#include "operator/apis/native/group.h"
#include "operator/apis/native/keys.h"
#include "operator/apis/native/templates.h"
#include "operator/apis/out_of_memory.h"
#include "operator/apis/sizing.h"
#include "operator/base/names.h"
#include "operator/base/status.h"
#include "operator/schema/check.h"

namespace spark_operator::apis::native {
namespace {

absl::StatusOr<std::string> RequirementText(const std::string& key, const std::string& test,
                                            const std::vector<std::string>& values, const std::string& field) {
  if (!IsLabelKey(key)) return Invalid(field, ": \"", key, "\" is not a valid label key");
  if (!std::ranges::all_of(values, IsLabelValue)) return Invalid(field, ": has a value that no label can have");
  if (test == "Exists" || test == "DoesNotExist") {
    if (!values.empty()) return Invalid(field, ".values: must be left out with ", test);
    return (test == "Exists" ? "" : "!") + key;
  }
  if (values.empty()) return Invalid(field, ".values: is required with ", test);
  return absl::StrCat(key, test == "In" ? " in (" : " notin (", absl::StrJoin(values, ","), ")");
}

absl::Status DecodeSelector(const Json& spec, const Json& spec_schema, const std::string& key, LabelSelector& out) {
  const Json& selector = At(spec, key);
  const std::string field = "spec." + key;
  RETURN_IF_ERROR(schema::RequireShape(selector, At(spec_schema, "properties", key), field));
  std::vector<std::string> parts;
  for (const auto& [label, value] : TextMap(At(selector, "matchLabels"))) {
    ASSIGN_OR_RETURN(std::string part,
                     RequirementText(label, "In", {value}, absl::StrCat(field, ".matchLabels[", label, "]")));
    parts.push_back(std::move(part));
  }
  int index = 0;
  for (const Json& each : Items(At(selector, "matchExpressions"))) {
    ASSIGN_OR_RETURN(std::string part,
                     RequirementText(Text(At(each, "key")), Text(At(each, "operator")), TextList(At(each, "values")),
                                     absl::StrCat(field, ".matchExpressions[", index++, "]")));
    parts.push_back(std::move(part));
  }
  ASSIGN_OR_RETURN(out, LabelSelector::Parse(absl::StrJoin(parts, ",")));
  return absl::OkStatus();
}

bool GoesBeyondName(const Json& selector) {
  StringMap labels = TextMap(At(selector, "matchLabels"));
  for (const Json& each : Items(At(selector, "matchExpressions"))) labels.try_emplace(Text(At(each, "key")));
  labels.erase(kNamespaceNameLabel);
  return !labels.empty();
}

absl::Status CheckLimitsSpec(const LimitsSpec& limits) {
  for (const auto& [field, size] : {std::pair("maxExecutorMemory", limits.max_executor_memory),
                                    std::pair("maxDriverMemory", limits.max_driver_memory)}) {
    if (size && spark::MebibytesOf(*size).value_or(0) <= 0)
      return Invalid("spec.limits.", field, ": must be a size with a unit, as in 32g or 32Gi");
  }
  if (limits.images && (limits.images->empty() || std::ranges::contains(*limits.images, "")))
    return Invalid("spec.limits.images: must list images or patterns, as in team/*");
  return absl::OkStatus();
}

absl::Status CheckPolicy(const Policy& policy) {
  RETURN_IF_ERROR(CheckPolicyProperties(policy.defaults.spark_conf, "spec.defaults.sparkConf"));
  RETURN_IF_ERROR(CheckPolicyProperties(policy.enforce.spark_conf, "spec.enforce.sparkConf"));
  RETURN_IF_ERROR(CheckDefaultTemplate(policy.defaults.pod_template, "spec.defaults.podTemplate"));
  RETURN_IF_ERROR(CheckDefaultTemplate(policy.defaults.driver_template, "spec.defaults.driverTemplate"));
  RETURN_IF_ERROR(CheckDefaultTemplate(policy.defaults.executor_template, "spec.defaults.executorTemplate"));
  const auto retry = SpecReader::Decode<RetryPolicySpec>(At(policy.inherited, "retryPolicy"));
  absl::Status checked = CheckOutOfMemoryPolicy(retry, true).status();
  checked.Update(CheckSizing(SpecReader::Decode<SizingSpec>(At(policy.inherited, "sizing"))));
  if (!checked.ok()) return Invalid("spec.defaults.", checked.message().substr(std::string_view("spec.").size()));
  return CheckLimitsSpec(policy.limits);
}

}  // namespace

void DefaultsSpec::Read(SpecReader& in) {
  in("sparkConf", spark_conf);
  in("podTemplate", pod_template);
  in("driverTemplate", driver_template);
  in("executorTemplate", executor_template);
}

void EnforceSpec::Read(SpecReader& in) { in("sparkConf", spark_conf); }

void LimitsSpec::Read(SpecReader& in) {
  in("maxExecutors", max_executors);
  in("maxExecutorCores", max_executor_cores);
  in("maxExecutorMemory", max_executor_memory);
  in("maxDriverMemory", max_driver_memory);
  in("maxQueuePriority", max_queue_priority);
  in("images", images);
}

std::string Policy::Field(std::string_view path) const { return absl::StrCat(title, ": spec.", path); }

PolicyPtr DecodePolicy(std::string ns, std::string name, Json spec) {
  static const std::map<std::string, Json> schemas = PolicySchemas();
  const std::string kind((ns.empty() ? ClusterPolicyNames() : PolicyNames()).kind);
  const Json& spec_schema = At(schemas.at(kind), "properties", "spec");
  auto policy = std::make_shared<Policy>();
  policy->title = absl::StrCat(kind, " ", name);
  policy->ns = std::move(ns);
  policy->name = std::move(name);
  DropNulls(spec);
  policy->digest = HexSha256(policy->title + Dump(spec));
  policy->problem = DecodeSelector(spec, spec_schema, "selector", policy->selector);
  if (policy->is_cluster_wide())
    policy->problem.Update(DecodeSelector(spec, spec_schema, "namespaceSelector", policy->namespace_selector));
  policy->selects_by_namespace_labels = policy->is_cluster_wide() && GoesBeyondName(At(spec, "namespaceSelector"));
  for (schema::Finding& finding : schema::Check(spec, spec_schema, "spec")) {
    if (finding.kind != schema::Finding::Kind::kUnknownField) policy->problem.Update(Invalid(finding.text));
    if (finding.kind == schema::Finding::Kind::kUnknownField) policy->warnings.push_back(std::move(finding.text));
  }
  if (!policy->problem.ok()) return policy;

  policy->defaults = SpecReader::Decode<DefaultsSpec>(At(spec, "defaults"));
  policy->enforce = SpecReader::Decode<EnforceSpec>(At(spec, "enforce"));
  policy->limits = SpecReader::Decode<LimitsSpec>(At(spec, "limits"));
  policy->inherited = At(spec, "defaults").is_object() ? At(spec, "defaults") : Json::object();
  schema::DropUnknown(policy->inherited, At(spec_schema, "properties", "defaults"));
  static const Json others = SpecReader::Describe<DefaultsSpec>();
  for (const auto& [key, unused] : At(others, "properties").get_ref<const Json::object_t&>())
    policy->inherited.erase(key);
  policy->problem = CheckPolicy(*policy);
  return policy;
}

Json EncodePolicyStatus(const Policy& policy, int64_t generation, absl::Time now, const Json& stored) {
  const bool is_valid = policy.problem.ok();
  const std::string message =
      steps::Shortened(is_valid ? absl::StrJoin(policy.warnings, "; ") : std::string(policy.problem.message()));
  Json condition =
      Condition(stored, "Valid", is_valid,
                {is_valid ? steps::Reason::Named("Valid") : steps::Reason(steps::Reason::kInvalidSpec)}, now);
  condition["message"] = message;
  condition["observedGeneration"] = generation;
  Json status = {{"state", is_valid ? "Valid" : "Invalid"}, {"observedGeneration", generation}};
  if (!message.empty()) status["message"] = message;
  status["conditions"].push_back(std::move(condition));
  return status == stored ? Json() : status;
}

}  // namespace spark_operator::apis::native
