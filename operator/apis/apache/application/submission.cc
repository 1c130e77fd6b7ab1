// From a spec to what spark-submit would be given.

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "operator/apis/apache/application/apache.h"
#include "operator/apis/apache/application/extra_objects.h"
#include "operator/apis/run_policy.h"
#include "operator/apis/spec_size.h"
#include "operator/base/names.h"
#include "operator/base/status.h"

namespace spark_operator::apis {
namespace {

// The id of Apache's operator, which leaves room for every suffix within 63 characters.
std::string GeneratedId(const AttemptIdentity& who) {
  std::string id = absl::StrCat(who.name, "-", who.attempt);
  if (id.size() <= 46) return id;
  return absl::StrCat(id.substr(0, 9), "-",
                      Base36Digest(absl::StrCat(who.ns, "/", who.name, "/", who.attempt)).substr(0, 36));
}

absl::Status SetEntryPoint(const Json& spec, spark::Submission& out) {
  const std::string& jars = Text(At(spec, "jars"));
  const std::string& py_files = Text(At(spec, "pyFiles"));
  const std::string& r_files = Text(At(spec, "sparkRFiles"));
  if (!jars.empty()) {
    out.main_resource = jars;
    out.main_resource_field = "spec.jars";
    out.conf.SetIfAbsent("spark.jars", jars, "spec.jars");
  } else if (out.main_class == "org.apache.spark.deploy.PythonRunner") {
    const std::pair<std::string_view, std::string_view> files = absl::StrSplit(py_files, absl::MaxSplits(',', 1));
    out.language = spark::Language::kPython;
    out.main_resource = absl::StripAsciiWhitespace(files.first);
    if (out.main_resource.empty()) return Invalid("spec.pyFiles: must begin with the script that PythonRunner runs");
    if (!absl::StripAsciiWhitespace(files.second).empty()) {
      out.conf.SetIfAbsent("spark.submit.pyFiles", std::string(files.second), "spec.pyFiles");
    }
  } else if (!py_files.empty()) {
    out.language = spark::Language::kPython;
    out.main_resource = py_files;
    out.conf.SetIfAbsent("spark.submit.pyFiles", py_files, "spec.pyFiles");
  } else if (!r_files.empty()) {
    out.language = spark::Language::kR;
    out.main_resource = r_files;
  }
  return absl::OkStatus();
}

spark::Conf UsersConf(const Json& spec, const std::string& spark_version) {
  StringMap values = TextMap(At(spec, "sparkConf"));
  for (auto& [key, value] : values) {
    if (key.starts_with("spark.kubernetes.") && key.ends_with("container.image")) {
      absl::StrReplaceAll({{"{{SPARK_VERSION}}", spark_version}}, &value);
    }
  }
  spark::Conf conf(std::move(values), "spec.sparkConf");
  if (const std::string& files = Text(At(spec, "files")); !files.empty()) {
    const std::string others = conf.Get("spark.files");
    conf.Set("spark.files", others.empty() ? files : absl::StrCat(others, ",", files),
             others.empty() ? "spec.files" : "spec.files or spec.sparkConf[spark.files]");
  }
  return conf;
}

}  // namespace

absl::StatusOr<spark::Submission> Apache::DecodeSubmission(const AttemptIdentity& who, const Json& spec) const {
  if (At(spec, "deploymentMode") == "ClientMode") {
    return absl::UnimplementedError("spec.deploymentMode: ClientMode is not supported; use ClusterMode");
  }
  const std::string& version = Text(At(spec, "runtimeVersions", "sparkVersion"));
  spark::Submission out{
      .ns = who.ns,
      .owner_uid = who.uid,
      .spark_version = version,
      .spark_version_field = "spec.runtimeVersions.sparkVersion",
      .conf = UsersConf(spec, version),
      .main_class = Text(At(spec, "mainClass")),
      .arguments = TextList(At(spec, "driverArgs")),
      .proxy_user = Text(At(spec, "proxyUser")),
      .driver_template = {At(spec, "driverSpec", "podTemplateSpec"), "spec.driverSpec.podTemplateSpec"},
      .executor_template = {At(spec, "executorSpec", "podTemplateSpec"), "spec.executorSpec.podTemplateSpec"}};
  RETURN_IF_ERROR(SetEntryPoint(spec, out));
  ASSIGN_OR_RETURN(out.extra_objects, ExtraObjects(spec, who.ns));

  spark::Conf& conf = out.conf;
  out.app_id = conf.Get("spark.app.id", GeneratedId(who));
  for (const char* role : {"driver", "driver.service", "executor"}) {
    const std::string prefix = absl::StrCat("spark.kubernetes.", role, ".label.");
    conf.Set(prefix + names_.operator_label.first, names_.operator_label.second);
    conf.Set(absl::StrCat(prefix, names_.application_label), AsLabelValue(who.name));
  }
  if (conf.Has("spark.app.name")) conf.Set("spark.app.name", who.name);
  // Left unexpanded: a driver in a pod finds the API server by itself.
  conf.SetIfAbsent("spark.master", conf.Get("spark.master.url.prefix", "k8s://") +
                                       "https://$KUBERNETES_SERVICE_HOST:$KUBERNETES_SERVICE_PORT");
  for (const char* key :
       {"spark.authenticate", "spark.io.encryption.enabled", "spark.kubernetes.driver.annotateExitException",
        "spark.kubernetes.executor.useDriverPodIP"}) {
    conf.SetIfAbsent(key, "true");
  }
  if (!AllocatesDynamically(spec) && DecodePolicy(spec).restart.when == steps::RestartPolicy::When::kNever) {
    conf.SetIfAbsent("spark.kubernetes.executor.deleteOnTermination", "false");
  }
  return out;
}

absl::StatusOr<spark::DriverObjects> Apache::Build(const AttemptIdentity& who, const Json& spec,
                                                   const spark::TemplateReader& read_template) const {
  RETURN_IF_ERROR(CheckSpecSize(spec));
  using When = steps::RestartPolicy::When;
  const When when = DecodePolicy(spec).restart.when;
  ASSIGN_OR_RETURN(const std::vector<std::string> warnings,
                   CheckRunPolicy(spec, when == When::kOnFailure || when == When::kAlways));
  ASSIGN_OR_RETURN(spark::Submission submission, DecodeSubmission(who, spec));
  for (const char* role : {"driver", "executor"})
    RETURN_IF_ERROR(RaiseMemory(spec, who.raises, role, 0, submission).status());
  ASSIGN_OR_RETURN(spark::DriverObjects objects, spark::BuildDriver(submission, read_template));
  objects.warnings.append_range(warnings);
  return objects;
}

class Apache::Decoded : public ApplicationSpec {
 public:
  Decoded(const Apache& dialect, const Json& spec)
      : dialect_(dialect), spec_(spec), policy_(dialect.DecodePolicy(spec)) {}

  const steps::Application& policy() const override { return policy_; }
  std::string DefaultsConfigMap() const override { return ""; }
  absl::StatusOr<spark::DriverObjects> Build(const AttemptIdentity& who,
                                             const spark::TemplateReader& read_template) const override {
    return dialect_.Build(who, spec_, read_template);
  }

 private:
  const Apache& dialect_;
  Json spec_;
  steps::Application policy_;
};

std::unique_ptr<const ApplicationSpec> Apache::DecodeSpec(const Json& spec) const {
  return std::make_unique<Decoded>(*this, spec);
}

}  // namespace spark_operator::apis
