#include "operator/cli/spark_submit.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "operator/base/files.h"
#include "operator/base/manifest_file.h"
#include "operator/base/names.h"
#include "operator/base/properties.h"
#include "operator/base/status.h"
#include "operator/spark/objects.h"

namespace spark_operator::cli {
namespace {

constexpr const char* kNewestSpark = "4.1.2";
constexpr const char* kImage = "spark.kubernetes.container.image";

constexpr struct {
  Flag flag;
  const char* key;
} kPropertyFlags[] = {
    {{"--name", "", "NAME", "The application's name. Without it, one is generated"}, "spark.app.name"},
    {{"--image", "", "IMAGE", "Short for spark.kubernetes.container.image"}, kImage},
    {{"--service-account", "", "NAME", "The driver's account"},
     "spark.kubernetes.authenticate.driver.serviceAccountName"},
    {{"--master", "", "URL", "A k8s:// one is not used: the kubeconfig names the cluster"}, "spark.master"},
    {{"--deploy-mode", "", "MODE", "Only cluster"}, "spark.submit.deployMode"},
    {{"--jars", "", "LIST", "More jars"}, "spark.jars"},
    {{"--packages", "", "LIST", "Maven coordinates, which the driver resolves"}, "spark.jars.packages"},
    {{"--exclude-packages", "", "LIST", "Their dependencies to leave out"}, "spark.jars.excludes"},
    {{"--repositories", "", "LIST", "Where else to look for them"}, "spark.jars.repositories"},
    {{"--py-files", "", "LIST", "Python's libraries"}, "spark.submit.pyFiles"},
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

std::string Take(StringMap& conf, const std::string& key) {
  const auto node = conf.extract(key);
  return node ? node.mapped() : "";
}

// The flags win over --conf, and that over the file.
absl::StatusOr<StringMap> Properties(const Arguments& arguments, std::vector<std::string>& warnings) {
  StringMap conf;
  if (const std::string path = arguments.Last("--properties-file"); !path.empty()) {
    const absl::StatusOr<std::string> text = ReadFile(path);
    const absl::StatusOr<StringMap> read = text.ok() ? ReadProperties(*text) : text.status();
    if (!read.ok()) return Invalid("--properties-file: ", read.status().message());
    for (const auto& [key, value] : *read) conf[key] = absl::StripAsciiWhitespace(value);
  }
  for (const std::string& assignment : arguments.All("--conf")) {
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos || equals == 0) return Invalid("--conf: must have the form KEY=VALUE");
    conf[assignment.substr(0, equals)] = assignment.substr(equals + 1);
  }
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

absl::Status SettleMaster(StringMap& conf, std::vector<std::string>& warnings) {
  if (const std::string mode = Take(conf, "spark.submit.deployMode"); !mode.empty() && mode != "cluster")
    return Invalid("--deploy-mode is \"", mode, "\", but must be cluster");
  const std::string master = Lookup(conf, "spark.master");
  if (master.starts_with("k8s:")) {
    conf.erase("spark.master");
    warnings.emplace_back("--master: is not used; the kubeconfig and --context name the cluster");
  } else if (!master.empty() && !master.starts_with("local") && !master.starts_with("spark://")) {
    return Invalid("--master: must begin with k8s://, spark:// or local");
  }
  return absl::OkStatus();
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

Json Metadata(const Arguments& arguments, StringMap& conf, std::vector<std::string>& warnings) {
  const std::string given = Take(conf, "spark.app.name");
  const std::string name = given.empty() || IsDnsSubdomain(given) ? given : AsName(given);
  if (name != given) warnings.push_back("--name: is no valid name of an object, and becomes " + name);
  const std::string ns = Take(conf, "spark.kubernetes.namespace");
  const std::string main_class = arguments.Last("--class");
  const std::string file = arguments.operands().front().substr(arguments.operands().front().rfind('/') + 1);
  const std::string stem =
      main_class.empty() ? file.substr(0, file.rfind('.')) : main_class.substr(main_class.rfind('.') + 1);
  return spark::Fields({{"name", name},
                        {"generateName", name.empty() ? AsName(stem) + "-" : ""},
                        {"namespace", arguments.Has("--namespace") ? arguments.Last("--namespace") : ns}});
}

// Null if the role has none.
absl::StatusOr<Json> TakeTemplate(StringMap& conf, const std::string& role) {
  const std::string key = "spark.kubernetes." + role + ".podTemplateFile";
  if (!conf.contains(key)) return Json();
  const absl::StatusOr<std::string> text = ReadFile(std::string(absl::StripPrefix(Take(conf, key), "file:")));
  if (!text.ok()) return Invalid(key, ": ", text.status().message());
  absl::StatusOr<Json> pod = ReadOneObject(*text);
  if (!pod.ok()) return Within(key, pod.status());
  for (const char* of_a_pod : {"apiVersion", "kind", "status"}) pod->erase(of_a_pod);
  return pod;
}

struct Call {
  const Arguments& arguments;
  std::string file;
  std::string version;
  StringMap conf;
  std::map<std::string, Json> templates;  // By role.

  bool is_python() const { return file.ends_with(".py"); }
  bool is_r() const { return absl::EndsWithIgnoreCase(file, ".r"); }
  Json Spec(const char* arguments_field) const {
    Json spec =
        spark::Fields({{"mainClass", arguments.Last("--class")}, {"proxyUser", arguments.Last("--proxy-user")}});
    for (const std::string& word : std::span(arguments.operands()).subspan(1)) spec[arguments_field].push_back(word);
    return spec;
  }
};

Json ApacheSpec(Call call) {
  Json spec = call.Spec("driverArgs");
  spec["runtimeVersions"]["sparkVersion"] = call.version;
  if (call.is_python()) {
    const std::string libraries = Take(call.conf, "spark.submit.pyFiles");
    spec["mainClass"] = "org.apache.spark.deploy.PythonRunner";
    spec["pyFiles"] = absl::StrCat(call.file, libraries.empty() ? "" : ",", libraries);
  } else if (call.is_r()) {
    spec["mainClass"] = "org.apache.spark.deploy.RRunner";
    spec["sparkRFiles"] = call.file;
  } else if (call.file != "spark-internal") {
    spec["jars"] = call.file;
    if (call.conf.contains("spark.jars")) absl::StrAppend(&call.conf["spark.jars"], ",", call.file);
  }
  for (const auto& [role, pod] : call.templates) spec[role + "Spec"]["podTemplateSpec"] = pod;
  spec["sparkConf"] = call.conf;
  // spark-submit leaves the driver too, and with it the log.
  spec["applicationTolerations"]["resourceRetainPolicy"] = "Always";
  return spec;
}

Json KubeflowSpec(Call call) {
  Json spec = call.Spec("arguments");
  spec.update(spark::Fields({{"type", call.is_python() ? "Python"
                                      : call.is_r()    ? "R"
                                                       : "Scala"},
                             {"sparkVersion", call.version},
                             {"mainApplicationFile", call.file},
                             {"image", Take(call.conf, kImage)}}));
  for (const std::string role : {"driver", "executor"}) {
    spec[role] = Json::object();
    spec[role].update(spark::Fields(
        {{"image", Take(call.conf, "spark.kubernetes." + role + ".container.image")},
         {"serviceAccount", Take(call.conf, "spark.kubernetes.authenticate." + role + ".serviceAccountName")}}));
  }
  for (const auto& [role, pod] : call.templates) spec[role]["template"] = pod;
  if (!call.conf.empty()) spec["sparkConf"] = call.conf;
  return spec;
}

}  // namespace

std::vector<Flag> SparkSubmitFlags() {
  std::vector<Flag> flags = {
      {"--class", "", "NAME", "The main class of a jar"},
      {"--conf", "-c", "KEY=VALUE", "A Spark property"},
      {"--properties-file", "", "FILE", "A file of them"},
      {"--spark-version", "", "VERSION", "Without it, the one in the image's tag, or else the newest"},
      {"--priority", "", "NUMBER", "In the admission queue"},
      {"--proxy-user", "", "NAME", "The Hadoop user to act as"},
      {"--verbose", "-v", "", "Accepted, and has no effect"}};
  for (const auto& each : kPropertyFlags) flags.push_back(each.flag);
  return flags;
}

absl::StatusOr<Translation> TranslateSparkSubmit(const Arguments& arguments, const Api& api) {
  Translation out = {.manifest =
                         spark::Fields({{"apiVersion", api.resource().api_version}, {"kind", api.resource().kind}})};
  Call call = {
      .arguments = arguments, .file = arguments.operands().front(), .version = arguments.Last("--spark-version")};
  if (call.file.empty()) return Invalid("the jar or script is empty");
  ASSIGN_OR_RETURN(call.conf, Properties(arguments, out.warnings));
  RETURN_IF_ERROR(SettleMaster(call.conf, out.warnings));
  for (const char* key : {"spark.kubernetes.driver.container.image", kImage}) {
    if (call.version.empty()) call.version = VersionInTag(Lookup(call.conf, key));
  }
  if (call.version.empty()) call.version = kNewestSpark;
  for (const std::string role : {"driver", "executor"}) {
    ASSIGN_OR_RETURN(Json pod, TakeTemplate(call.conf, role));
    if (!pod.is_null()) call.templates[role] = std::move(pod);
  }
  const bool is_kubeflows = &api == &KubeflowApi();
  if (!is_kubeflows && !call.is_python() && !call.is_r() && !arguments.Has("--class"))
    return Invalid("--class is required for a jar");
  out.manifest["metadata"] = Metadata(arguments, call.conf, out.warnings);
  out.manifest["spec"] = is_kubeflows ? KubeflowSpec(std::move(call)) : ApacheSpec(std::move(call));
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
