#include "operator/cli/spark_submit.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "operator/base/files.h"
#include "operator/base/manifest_file.h"
#include "operator/base/names.h"
#include "operator/base/properties.h"
#include "operator/base/status.h"
#include "operator/cli/files/local_files.h"
#include "operator/cli/flags.h"
#include "operator/spark/objects.h"

namespace spark_operator::cli {
namespace {

constexpr const char* kNewestSpark = "4.1.2";
constexpr const char* kAccountProperty = "spark.kubernetes.authenticate.driver.serviceAccountName";

constexpr struct {
  Flag flag;
  const char* key;
} kPropertyFlags[] = {
    {{"--name", "", "NAME", "The application's name. Without it, one is generated"}, "spark.app.name"},
    {{"--image", "", "IMAGE", "Short for spark.kubernetes.container.image"}, apis::kImageProperty},
    {{"--service-account", "", "NAME", "The driver's account"}, kAccountProperty},
    {{"--master", "", "URL", "A k8s:// one is not used: the kubeconfig names the cluster"}, "spark.master"},
    {{"--deploy-mode", "", "MODE", "Only cluster"}, "spark.submit.deployMode"},
    {{"--jars", "", "LIST", "More jars"}, "spark.jars"},
    {{"--packages", "", "LIST", "Maven coordinates, which the driver resolves"}, "spark.jars.packages"},
    {{"--exclude-packages", "", "LIST", "Their dependencies to leave out"}, "spark.jars.excludes"},
    {{"--repositories", "", "LIST", "Where else to look for them"}, "spark.jars.repositories"},
    {{"--py-files", "", "LIST", "Python's modules, archives and package folders"}, "spark.submit.pyFiles"},
    {{"--files", "", "LIST", "Files for each working directory"}, "spark.files"},
    {{"--archives", "", "LIST", "Archives to unpack there"}, "spark.archives"},
    {{"--driver-memory", "", "SIZE", "The driver's heap"}, "spark.driver.memory"},
    {{"--driver-cores", "", "COUNT", "Its cores"}, "spark.driver.cores"},
    {{"--driver-java-options", "", "TEXT", "Its JVM's options"}, "spark.driver.extraJavaOptions"},
    {{"--driver-library-path", "", "PATH", "Its native libraries"}, "spark.driver.extraLibraryPath"},
    {{"--driver-class-path", "", "PATH", "Its further classes"}, "spark.driver.extraClassPath"},
    {{"--executor-memory", "", "SIZE", "An executor's heap"}, "spark.executor.memory"},
    {{"--executor-cores", "", "COUNT", "Its cores"}, "spark.executor.cores"},
    {{"--num-executors", "", "COUNT", "How many there are"}, "spark.executor.instances"},
    {{"--total-executor-cores", "", "COUNT", "On a standalone cluster"}, "spark.cores.max"},
    {{"--principal", "", "NAME", "For Kerberos"}, "spark.kerberos.principal"},
    {{"--keytab", "", "URI", "Its keytab, as local://"}, "spark.kerberos.keytab"},
};

// The flags win over --conf, and that over the file.
absl::StatusOr<StringMap> Properties(const Arguments& arguments, std::vector<std::string>& warnings) {
  StringMap conf;
  if (const std::string path = arguments.Last("--properties-file"); !path.empty()) {
    const absl::StatusOr<std::string> text = ReadFile(path);
    const absl::StatusOr<StringMap> read = text.ok() ? ReadProperties(*text) : text.status();
    if (!read.ok()) return Invalid("--properties-file: ", read.status().message());
    for (const auto& [key, value] : *read) conf[key] = absl::StripAsciiWhitespace(value);
  }
  ASSIGN_OR_RETURN(const StringMap assigned, ConfAssignments(arguments));
  for (const auto& [key, value] : assigned) conf[key] = value;
  std::erase_if(conf, [&](const auto& entry) {
    if (entry.first.starts_with("spark.")) return false;
    warnings.push_back(entry.first + ": is left out, since it does not begin with \"spark.\"");
    return true;
  });
  for (const auto& [flag, key] : kPropertyFlags) {
    if (arguments.Has(flag.name)) conf[key] = arguments.Last(flag.name);
  }
  return conf;
}

// Removes the deploy mode and a k8s:// master, which a manifest has no use for.
absl::Status CheckMaster(apis::SubmitRequest& request, std::vector<std::string>& warnings) {
  if (const std::string mode = request.TakeProperty("spark.submit.deployMode"); !mode.empty() && mode != "cluster")
    return Invalid("--deploy-mode is \"", mode, "\", but must be cluster");
  const std::string master = Lookup(request.conf, "spark.master");
  if (master.starts_with("k8s:")) {
    request.conf.erase("spark.master");
    warnings.emplace_back("--master: is not used; the kubeconfig and --context name the cluster");
  } else if (!master.empty() && !master.starts_with("local") && !master.starts_with("spark://")) {
    return Invalid("--master: must begin with k8s://, spark:// or local");
  }
  return absl::OkStatus();
}

std::string SparkVersion(const Arguments& arguments, const StringMap& conf) {
  std::string version = arguments.Last("--spark-version");
  for (const char* key : {"spark.kubernetes.driver.container.image", apis::kImageProperty}) {
    if (version.empty()) version = VersionInTag(Lookup(conf, key));
  }
  return version.empty() ? kNewestSpark : version;
}

std::string AsName(std::string_view text) {
  std::string name;
  for (const char c : text) {
    if (absl::ascii_isalnum(c)) name += absl::ascii_tolower(c);
    if (!absl::ascii_isalnum(c) && !name.empty() && name.back() != '-') name += '-';
  }
  name = std::string(absl::StripSuffix(name.substr(0, 40), "-"));
  return name.empty() ? "spark" : name;
}

Json TakeMetadata(const Arguments& arguments, apis::SubmitRequest& request, std::vector<std::string>& warnings) {
  const std::string given = request.TakeProperty("spark.app.name");
  const std::string name = given.empty() || IsDnsSubdomain(given) ? given : AsName(given);
  if (name != given) warnings.push_back("--name: is no valid name of an object, and becomes " + name);
  const std::string ns = request.TakeProperty("spark.kubernetes.namespace");
  const std::string& main_class = request.main_class;
  const std::string_view path = absl::StripSuffix(request.main_file, "/");
  const std::string file(path.substr(path.rfind('/') + 1));
  const std::string stem =
      main_class.empty() ? file.substr(0, file.rfind('.')) : main_class.substr(main_class.rfind('.') + 1);
  return spark::Fields({{"name", name},
                        {"generateName", name.empty() ? AsName(stem) + "-" : ""},
                        {"namespace", arguments.Has("--namespace") ? arguments.Last("--namespace") : ns}});
}

// Null if the role has none.
absl::StatusOr<Json> TakeTemplate(apis::SubmitRequest& request, const std::string& role) {
  const std::string key = "spark.kubernetes." + role + ".podTemplateFile";
  if (!request.conf.contains(key)) return Json();
  const absl::StatusOr<std::string> text = ReadFile(std::string(absl::StripPrefix(request.TakeProperty(key), "file:")));
  if (!text.ok()) return Invalid(key, ": ", text.status().message());
  absl::StatusOr<Json> pod = ReadOneObject(*text);
  if (!pod.ok()) return Within(key, pod.status());
  for (const char* field : {"apiVersion", "kind", "status"}) pod->erase(field);
  return pod;
}

// A script from this machine is to run with no further flag, so it gets Apache's image and the chart's account.
void SetDefaultsOfLocalJob(apis::SubmitRequest& request) {
  if (!request.conf.contains("spark.kubernetes.driver.container.image"))
    request.conf.emplace(apis::kImageProperty, "apache/spark:" + request.spark_version);
  const auto driver = request.pod_templates.find("driver");
  if (driver == request.pod_templates.end() || At(driver->second, "spec", "serviceAccountName").is_null())
    request.conf.emplace(kAccountProperty, "spark");
}

// The ConfigMap with the local files, or null if there are none.
absl::StatusOr<Json> TakeFiles(apis::SubmitRequest& request, const Json& metadata) {
  const std::string given_main_file = request.main_file;
  ASSIGN_OR_RETURN(const StringMap files, TakeLocalFiles(request));
  if (files.empty()) return Json();
  if (request.main_file != given_main_file) SetDefaultsOfLocalJob(request);
  const std::string& stem = Text(At(metadata, metadata.contains("name") ? "name" : "generateName"));
  const std::string name = AsObjectName(absl::StripSuffix(stem, "-"), "-files");
  request.conf[spark::kSubmittedFilesProperty] = name;
  Json map = FilesConfigMap(name, files);
  if (metadata.contains("namespace")) map["metadata"]["namespace"] = At(metadata, "namespace");
  return map;
}

}  // namespace

std::vector<Flag> SparkSubmitFlags() {
  std::vector<Flag> flags = {
      {"--class", "", "NAME", "The main class of a jar"},
      {"--conf", "-c", "KEY=VALUE", "A Spark property"},
      {"--properties-file", "", "FILE", "A file of them"},
      {"--spark-version", "", "VERSION", "Without it, the one in the image's tag, or else the newest"},
      {"--priority", "", "NUMBER", "In the admission queue"},
      {"--retries", "", "COUNT", "How often to try again after a failure"},
      {"--max-memory", "", "SIZE", "Let a retry give more memory, up to this, to a pod that ran out of it"},
      {"--proxy-user", "", "NAME", "The Hadoop user to act as"},
      {"--verbose", "-v", "", "Accepted, and has no effect"}};
  for (const auto& each : kPropertyFlags) flags.push_back(each.flag);
  return flags;
}

absl::StatusOr<StringMap> ConfAssignments(const Arguments& arguments) {
  StringMap conf;
  for (const std::string& assignment : arguments.All("--conf")) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos || equals == 0) return Invalid("--conf: must have the form KEY=VALUE");
    conf[assignment.substr(0, equals)] = assignment.substr(equals + 1);
  }
  return conf;
}

absl::StatusOr<Translation> TranslateSparkSubmit(const Arguments& arguments, const apis::ApplicationRole& role) {
  const apis::ApiNames& names = role.dialect->names();
  Translation out = {.manifest = spark::Fields({{"apiVersion", names.api_version}, {"kind", names.kind}})};
  apis::SubmitRequest request = {.main_file = arguments.operands().front(),
                                 .arguments = {arguments.operands().begin() + 1, arguments.operands().end()},
                                 .main_class = arguments.Last("--class"),
                                 .proxy_user = arguments.Last("--proxy-user")};
  if (request.main_file.empty()) return Invalid("the jar or script is empty");
  ASSIGN_OR_RETURN(request.conf, Properties(arguments, out.warnings));
  RETURN_IF_ERROR(CheckMaster(request, out.warnings));
  request.spark_version = SparkVersion(arguments, request.conf);
  for (const std::string pod_role : {"driver", "executor"}) {
    ASSIGN_OR_RETURN(Json pod, TakeTemplate(request, pod_role));
    if (!pod.is_null()) request.pod_templates[pod_role] = std::move(pod);
  }
  out.manifest["metadata"] = TakeMetadata(arguments, request, out.warnings);
  ASSIGN_OR_RETURN(out.files, TakeFiles(request, At(out.manifest, "metadata")));
  ASSIGN_OR_RETURN(request.retries, WholeNumber(arguments, "--retries", 0));
  ASSIGN_OR_RETURN(out.manifest["spec"], role.spec_from_flags(std::move(request)));
  if (arguments.Has("--max-memory"))
    out.manifest["spec"]["retryPolicy"]["outOfMemory"]["maxMemory"] = arguments.Last("--max-memory");
  if (arguments.Has("--priority")) {
    int32_t priority = 0;
    if (!absl::SimpleAtoi(arguments.Last("--priority"), &priority))
      return Invalid("--priority: must be a whole number");
    out.manifest["spec"]["queuePriority"] = priority;
  }
  return out;
}

std::string VersionInTag(std::string_view image) {
  image = image.substr(0, image.find('@'));
  image.remove_prefix(image.rfind('/') + 1);
  if (!image.contains(':')) return "";
  const std::string tag = absl::AsciiStrToLower(image.substr(image.find(':')));
  for (size_t at = 1; at + 2 < tag.size(); ++at) {
    // Not the 3.11 of python3.11, nor a 1.2.0 that is the image's own.
    const std::string_view before = std::string_view(tag).substr(0, at);
    const bool may_begin = std::ranges::any_of(std::array{":", ":v", "spark", "spark-", "spark_"},
                                               [&](const char* end) { return before.ends_with(end); });
    if (!may_begin || tag[at] < '3' || tag[at] > '9' || tag[at + 1] != '.' || !absl::ascii_isdigit(tag[at + 2]))
      continue;
    return std::string(absl::StripSuffix(tag.substr(at, tag.find_first_not_of("0123456789.", at) - at), "."));
  }
  return "";
}

}  // namespace spark_operator::cli
