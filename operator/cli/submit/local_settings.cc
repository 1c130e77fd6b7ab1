#include "operator/cli/submit/local_settings.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include <nlohmann/json.hpp>

#include "absl/strings/str_join.h"
#include "operator/base/files.h"
#include "operator/base/manifest_file.h"
#include "operator/base/status.h"
#include "operator/cli/files/local_files.h"
#include "operator/cli/submit/properties.h"
#include "operator/spark/submitter.h"

namespace spark_operator::cli {
namespace {

// For a template, Spark reads a local:// address on the submitter's machine too.
absl::StatusOr<Json> TakeObjectFile(apis::SubmitRequest& request, const std::string& key) {
  std::string address = request.TakeProperty(key);
  if (address.starts_with("local:")) address.replace(0, address.find(':'), "file");
  if (!IsLocalPath(address)) return Invalid(key, ": is not downloaded; give a file on this machine");
  const absl::StatusOr<std::string> text = ReadFile(LocalPathOf(address));
  if (!text.ok()) return Invalid(key, ": ", text.status().message());
  absl::StatusOr<Json> object = ReadOneObject(*text);
  return object.ok() ? std::move(object) : Within(key, object.status());
}

// A file that is not here may be in the operator's template folder, so its property is left as it is.
bool NamesFileHere(const apis::SubmitRequest& request, const char* key) {
  std::error_code error;
  return std::filesystem::is_regular_file(LocalPathOf(Lookup(request.conf, key)), error);
}

// Sorted, and without hidden ones.
std::vector<std::string> NamesOfFilesIn(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    std::error_code broken_link;
    const std::string name = at->path().filename();
    if (at->is_regular_file(broken_link) && !name.starts_with('.')) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

// Spark reads the files of a folder of settings as text, so a keytab or a key store there never reaches a driver.
absl::StatusOr<StringMap> ReadTextFiles(const std::string& folder, const std::vector<std::string>& names,
                                        std::vector<std::string>& warnings) {
  StringMap files;
  for (const std::string& name : names) {
    const std::string path = absl::StrCat(folder, "/", name);
    const absl::StatusOr<std::string> content = ReadFile(path);
    if (!content.ok()) return Invalid(content.status().message());
    if (!IsUtf8(*content) || content->contains('\0')) {
      warnings.push_back(path + ": is left out, since it is not UTF-8 text");
    } else if (!IsFileKey(name)) {
      warnings.push_back(path + ": is left out, since a ConfigMap cannot have its name");
    } else {
      files[name] = *content;
    }
  }
  return files;
}

// Files of properties are among these, so the credentials in them stay on this machine.
bool IsLeftInConfFolder(const std::string& name) {
  return (name.starts_with("spark") && (name.ends_with("conf") || name.ends_with("properties"))) ||
         std::ranges::any_of(std::array{".template", ".gz", ".zip", ".jar", ".tar"},
                             [&](const char* ending) { return name.ends_with(ending); });
}

absl::Status AddSparksFiles(const std::string& folder, apis::SubmitRequest& request, SettingsFiles& out,
                            std::vector<std::string>& warnings) {
  std::vector<std::string> names = NamesOfFilesIn(folder);
  std::erase_if(names, IsLeftInConfFolder);
  ASSIGN_OR_RETURN(const StringMap files, ReadTextFiles(folder, names, warnings));
  for (const auto& [name, content] : files) out.files[spark::kConfFilePrefix + name] = content;
  if (files.empty()) return absl::OkStatus();
  request.conf[spark::kConfFilesProperty] = absl::StrJoin(std::views::keys(files), ",");
  out.folders.push_back(folder);
  if (files.contains("spark-env.sh"))
    warnings.push_back(folder + "/spark-env.sh: goes to the driver, but is not run on this machine");
  return absl::OkStatus();
}

}  // namespace

absl::Status TakeTemplates(apis::SubmitRequest& request, std::vector<std::string>& warnings) {
  for (const std::string role : {"driver", "executor"}) {
    const std::string key = "spark.kubernetes." + role + ".podTemplateFile";
    if (!request.conf.contains(key)) continue;
    ASSIGN_OR_RETURN(Json pod, TakeObjectFile(request, key));
    for (const char* field : {"apiVersion", "kind", "status"}) pod.erase(field);
    // Spark overwrites both.
    for (const char* field : {"name", "namespace"}) {
      if (At(pod, "metadata").is_object()) pod["metadata"].erase(field);
    }
    const std::string choice = "spark.kubernetes." + role + ".podTemplateContainerName";
    if (request.conf.contains(choice) &&
        FindItem(At(pod, "spec", "containers"), "name", Lookup(request.conf, choice)).is_null()) {
      request.conf.erase(choice);
      warnings.push_back(choice + ": names no container of the template, so Spark takes the first");
    }
    request.pod_templates[role] = std::move(pod);
  }
  constexpr const char* kGroupFile = "spark.kubernetes.scheduler.volcano.podGroupTemplateFile";
  if (NamesFileHere(request, kGroupFile)) {
    ASSIGN_OR_RETURN(const Json group, TakeObjectFile(request, kGroupFile));
    request.conf.emplace("spark.kubernetes.scheduler.volcano.podGroupTemplateJson", Dump(group));
  }
  return absl::OkStatus();
}

absl::StatusOr<SettingsFiles> TakeSettingsFiles(apis::SubmitRequest& request, const StringMap& environment,
                                                std::vector<std::string>& warnings) {
  constexpr const char* kKrb5Path = "spark.kubernetes.kerberos.krb5.path";
  SettingsFiles out;
  if (NamesFileHere(request, kKrb5Path)) {
    if (request.conf.contains(kKrb5MapProperty)) return Invalid(kKrb5Path, ": cannot be set beside ", kKrb5MapProperty);
    const absl::StatusOr<std::string> text = ReadFile(LocalPathOf(request.TakeProperty(kKrb5Path)));
    if (!text.ok()) return Invalid(kKrb5Path, ": ", text.status().message());
    out.files["krb5.conf"] = *text;
    out.properties.emplace_back(kKrb5MapProperty);
  }
  if (!request.conf.contains(kHadoopMapProperty)) {
    const std::string& folder = Lookup(environment, "HADOOP_CONF_DIR");
    ASSIGN_OR_RETURN(StringMap files, ReadTextFiles(folder, NamesOfFilesIn(folder), warnings));
    if (!files.empty()) {
      out.properties.emplace_back(kHadoopMapProperty);
      out.folders.push_back(folder);
    }
    out.files.merge(files);
  }
  RETURN_IF_ERROR(AddSparksFiles(SparkConfFolder(environment), request, out, warnings));
  return out;
}

std::vector<std::string> AddVariables(apis::SubmitRequest& request, const StringMap& environment) {
  std::vector<std::string> used;
  const auto pass_on = [&](const char* variable, const char* key) {
    const std::string& value = Lookup(environment, variable);
    if (!value.empty() && request.conf.emplace(key, value).second) used.emplace_back(variable);
  };
  constexpr const char* kUser = "spark.kubernetes.driverEnv.SPARK_USER";
  pass_on("SPARK_USER", kUser);
  if (request.proxy_user.empty()) pass_on("HADOOP_USER_NAME", kUser);
  if (request.is_python() && !request.conf.contains("spark.pyspark.python")) {
    pass_on("PYSPARK_PYTHON", "spark.pyspark.python");
    pass_on("PYSPARK_DRIVER_PYTHON", "spark.pyspark.driver.python");
  }
  return used;
}

}  // namespace spark_operator::cli
