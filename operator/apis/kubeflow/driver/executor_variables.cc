// spec.executor.env. Kubeflow's webhook puts it last in an executor, where it can refer to every other variable and
// overrides them all. Spark puts a template's variables first, so the same values have to come about in other ways.

#include <algorithm>
#include <set>

#include "operator/apis/kubeflow/containers.h"
#include "operator/apis/kubeflow/driver/plan.h"
#include "operator/base/properties.h"

namespace spark_operator::apis::kubeflow {
namespace {

// After the template's, Spark sets these, then spark.executorEnv.*, then those of IsSetLate, then the secretKeyRef
// properties, and then those of IsSetLast.
constexpr std::string_view kSetEarly[] = {
    "SPARK_USER",           "SPARK_DRIVER_URL", "SPARK_EXECUTOR_CORES", "SPARK_EXECUTOR_MEMORY",
    "SPARK_APPLICATION_ID", "SPARK_CONF_DIR",   "SPARK_EXECUTOR_ID",    "SPARK_RESOURCE_PROFILE_ID"};
constexpr std::string_view kLocalDirs = "SPARK_LOCAL_DIRS";

// Spark's variables whose values the pod itself has too.
constexpr std::pair<std::string_view, const char*> kPodFields[] = {
    {"SPARK_APPLICATION_ID", "metadata.labels['spark-app-selector']"},
    {"SPARK_EXECUTOR_ID", "metadata.labels['spark-exec-id']"},
    {"SPARK_RESOURCE_PROFILE_ID", "metadata.labels['spark-exec-resourceprofile-id']"},
    {"SPARK_EXECUTOR_POD_IP", "status.podIP"},
    {"SPARK_EXECUTOR_POD_NAME", "metadata.name"},
};

std::string_view PodFieldOf(std::string_view name) {
  const auto* found = std::ranges::find(kPodFields, name, &std::pair<std::string_view, const char*>::first);
  return found == std::end(kPodFields) ? "" : found->second;
}

bool IsPlainText(const Json& variable) {
  return At(variable, "valueFrom").is_null() && ReferencesIn(Text(At(variable, "value"))).empty();
}

// SECRET:KEY if a property can say the same as the variable, or else the empty string.
std::string SecretKeyOf(const Json& variable) {
  const Json& reference = At(variable, "valueFrom", "secretKeyRef");
  if (reference.is_null() || IsTrue(At(reference, "optional"))) return "";
  return absl::StrCat(Text(At(reference, "name")), ":", Text(At(reference, "key")));
}

class ExecutorVariables {
 public:
  explicit ExecutorVariables(Plan& plan) : plan_(plan), role_(plan.executor), conf_(plan.conf()) {}

  void Order() {
    for (size_t i = 0; i < role_.variables.size(); ++i) {
      const Json& variable = role_.variables[i];
      for (const std::string& name : ReferencesIn(Text(At(variable, "value")))) DefineAhead(name, FieldAt(i), 0);
      defined_.insert(Text(At(variable, "name")));
      role_.container["env"].push_back(variable);
    }
    std::set<std::string> settled;
    for (size_t i = role_.variables.size(); i-- > 0;) {
      if (settled.insert(Text(At(role_.variables[i], "name"))).second) Prevail(role_.variables[i], FieldAt(i));
    }
  }

 private:
  std::string FieldAt(size_t index) const {
    if (index < Items(role_.spec.env).size()) return role_.Field(absl::StrCat("env[", index, "]"));
    return At(role_.variables[index], "name") == "SPARK_CONF_DIR" ? "spec.sparkConfigMap" : "spec.hadoopConfigMap";
  }
  std::string SecretProperty(const std::string& name) const { return role_.Key("secretKeyRef." + name); }
  void Warn(const std::string& field, std::string_view problem) {
    plan_.warnings.push_back(absl::StrCat(field, ": ", problem));
  }

  bool IsSetLate(std::string_view name) const {
    return name == "SPARK_EXECUTOR_POD_IP" || name == "SPARK_EXECUTOR_POD_NAME" ||
           name.starts_with("SPARK_JAVA_OPT_") ||
           (name == "SPARK_CLASSPATH" && conf_.Has("spark.executor.extraClassPath"));
  }
  bool IsSetLast(std::string_view name) const {
    return name == kLocalDirs || (name == "HADOOP_CONF_DIR" && conf_.Has("spark.kubernetes.hadoop.configMapName"));
  }

  // What Spark is going to set `name` to, as far as that can be said beforehand. Null if it cannot.
  Json DefinitionOf(const std::string& name) const {
    Json variable = spark::Fields({{"name", name}});
    if (name == kLocalDirs) return nullptr;
    if (IsSetLast(name)) {
      variable["value"] = "/opt/hadoop/conf";
    } else if (const std::string secret = conf_.Get(SecretProperty(name)); secret.contains(':')) {
      const size_t colon = secret.find(':');
      variable["valueFrom"]["secretKeyRef"] = {{"name", secret.substr(0, colon)}, {"key", secret.substr(colon + 1)}};
    } else if (conf_.Has(role_.VariableKey(name)) && !IsSetLate(name)) {
      variable["value"] = conf_.Get(role_.VariableKey(name));
    } else if (!PodFieldOf(name).empty()) {
      variable["valueFrom"]["fieldRef"]["fieldPath"] = PodFieldOf(name);
    } else if (name == "SPARK_CLASSPATH" && IsSetLate(name)) {
      variable["value"] = conf_.Get("spark.executor.extraClassPath");
    } else if (name == "SPARK_EXECUTOR_CORES") {
      variable["value"] = conf_.Get("spark.executor.cores");
    } else if (name == "SPARK_EXECUTOR_MEMORY") {
      variable["value"] = absl::StrCat(conf_.Mebibytes("spark.executor.memory", 0).value_or(0), "m");
    } else if (name == "SPARK_CONF_DIR") {
      variable["value"] = "/opt/spark/conf";
    } else {
      return nullptr;
    }
    return variable;
  }

  // Puts a variable that Spark sets into the template too, so that the one at `field` can refer to it.
  void DefineAhead(const std::string& name, const std::string& field, int depth) {
    constexpr int kLongestChain = 50;
    if (defined_.contains(name)) return;
    Json definition = DefinitionOf(name);
    if (definition.is_null() && !std::ranges::contains(kSetEarly, name) && !IsSetLate(name) && !IsSetLast(name)) return;
    if (definition.is_null() || depth > kLongestChain || IsSpark2())
      return Warn(field, absl::StrCat("$(", name, ") stays text, since Spark sets that variable later"));
    defined_.insert(name);
    const std::vector<std::string> references = ReferencesIn(Text(At(definition, "value")));
    for (const std::string& other : references) DefineAhead(other, field, depth + 1);
    // Defined twice, PATH=$(PATH):/bin would get its ending twice.
    if (std::ranges::contains(references, name)) conf_.Erase(role_.VariableKey(name));
    role_.container["env"].push_back(std::move(definition));
  }

  // Sees to it that nothing which Spark sets later overrides the variable.
  void Prevail(const Json& variable, const std::string& field) {
    const std::string& name = Text(At(variable, "name"));
    const std::string key = role_.VariableKey(name);
    const bool is_plain = IsPlainText(variable);
    if (name == kLocalDirs) {
      if (!is_plain || IsSpark2() || !UseAsLocalDirectories(ParseList(Text(At(variable, "value"))), plan_))
        Warn(field, "has no effect, since Spark sets SPARK_LOCAL_DIRS last; mount volumes named spark-local-dir-*");
      return;
    }
    conf_.Erase(SecretProperty(name));
    const bool had_property = conf_.Has(key);
    conf_.Erase(key);
    const bool template_suffices =
        !IsSpark2() && !std::ranges::contains(kSetEarly, name) && !IsSetLate(name) && !IsSetLast(name);
    // Python's workers get the property too.
    if (template_suffices && !(had_property && is_plain)) return;
    if (is_plain && !IsSetLate(name) && !IsSetLast(name)) {
      conf_.Set(key, Text(At(variable, "value")), field);
    } else if (!SecretKeyOf(variable).empty() && !IsSetLast(name)) {
      conf_.Set(SecretProperty(name), SecretKeyOf(variable), field);
    } else if (PodFieldOf(name).empty() ||
               Text(At(variable, "valueFrom", "fieldRef", "fieldPath")) != PodFieldOf(name)) {
      Warn(field, IsSpark2() ? "has no effect on executors before Spark 3.0"
                             : absl::StrCat("has no effect on ", name, " in executors, which Spark sets later"));
    }
  }

  // It reads no template.
  bool IsSpark2() const { return spark::ReleaseOf(plan_.spec.spark_version) == spark::Release::kBefore3; }

  Plan& plan_;
  Role& role_;
  spark::Conf& conf_;
  std::set<std::string> defined_;  // By what was added to the template.
};

}  // namespace

absl::Status OrderExecutorVariables(Plan& plan) {
  ExecutorVariables(plan).Order();
  return absl::OkStatus();
}

}  // namespace spark_operator::apis::kubeflow
