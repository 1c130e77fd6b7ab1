// A Plan collects the properties, pod templates and objects of one attempt. Each part of the spec adds to it through
// one of the functions at the end, which has a file of its own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "operator/apis/dialect.h"
#include "operator/apis/kubeflow/driver/spec.h"
#include "operator/apis/kubeflow/options.h"
#include "operator/apis/native/templates.h"
#include "operator/base/status.h"
#include "operator/spark/objects.h"

namespace spark_operator::apis::kubeflow {

inline constexpr std::string_view kVolcano = "volcano";
inline constexpr std::string_view kYunikorn = "yunikorn";

struct Role {
  std::string name;  // "driver" or "executor".
  const RoleSpec& spec;

  // What Spark has no property for goes into the template, so that no webhook is needed.
  Json metadata;
  Json pod;        // A PodSpec without Spark's container and the sidecars.
  Json container;  // Spark's.
  std::vector<Json> sidecars;
  std::string template_field;  // Where the template comes from, or would.
  // These two are to override what Spark sets.
  std::vector<Json> variables;
  std::string memory_limit;

  bool is_driver() const { return name == "driver"; }
  std::string Field(std::string_view field) const { return absl::StrCat("spec.", name, ".", field); }
  std::string Key(std::string_view key) const { return absl::StrCat("spark.kubernetes.", name, ".", key); }
  std::string VariableKey(std::string_view variable) const {
    return absl::StrCat(is_driver() ? "spark.kubernetes.driverEnv." : "spark.executorEnv.", variable);
  }

  void MountConfigMap(const std::string& map, const std::string& volume, const std::string& path);
  // Spark's container comes first, so that kubectl logs picks it.
  Json WholePod() const;
  native::RoleTemplate AsTemplate() const;
};

struct Plan {
  const AttemptIdentity& who;
  const KubeflowSpec& spec;
  const Options& options;
  const spark::TemplateReader& read_template;
  const StringMap& defaults;  // The usable part of spark-defaults.conf.
  std::string submission_id;
  spark::Submission submission;
  Role driver;
  Role executor;

  std::vector<Json> objects;  // Beside Spark's own.
  Json ui = Json::object();   // The fields of status.driverInfo that follow from the spec.
  spark::Amounts must_fit;
  std::optional<steps::Sizing> sizing;
  std::vector<std::string> warnings;

  spark::Conf& conf() { return submission.conf; }
  std::vector<Role*> roles() { return {&driver, &executor}; }
  // Adds an object with the application's and the submission's labels. The reference is valid until the next call.
  Json& AddObject(std::string_view kind, const std::string& name, std::string_view api_version = "v1");
};

// The spec's own, or else the operator's default. Empty for none.
std::string BatchSchedulerOf(const KubeflowSpec& spec, const Options& options);

// The field that a property of spark-defaults.conf is named by.
std::string FieldOfDefault(std::string_view key);

// Makes these the executors' local directories, by the names of their volumes. False if they cannot be.
bool UseAsLocalDirectories(const std::vector<std::string>& paths, Plan& plan);

// In the order in which they apply.
absl::Status SetApplicationProperties(Plan& plan);
absl::Status ChooseTemplates(Plan& plan);
absl::Status ApplyPolicyProperties(Plan& plan);
absl::Status SetRoleProperties(Plan& plan);
absl::Status EditPods(Plan& plan);
absl::Status SizeRoles(Plan& plan);
absl::Status RaiseMemoryOfRoles(Plan& plan);
absl::Status MountVolumes(Plan& plan);
absl::Status AddMonitoring(Plan& plan);
absl::Status ApplyPolicyTemplates(Plan& plan);
absl::Status ExposeDriver(Plan& plan);
absl::Status Schedule(Plan& plan);
absl::Status CheckKueueSizes(Plan& plan);
absl::Status OrderExecutorVariables(Plan& plan);
absl::Status KeepExecutorEdits(Plan& plan);

// For the objects that the plan has become.
absl::Status CheckPolicyLimits(const Plan& plan, const spark::DriverObjects& objects);

}  // namespace spark_operator::apis::kubeflow
