#include "operator/cli/submit/properties.h"

#include <filesystem>

#include "absl/strings/match.h"
#include "operator/apis/submit_request.h"
#include "operator/base/files.h"
#include "operator/base/properties.h"
#include "operator/base/status.h"
#include "operator/cli/files/local_files.h"
#include "operator/spark/conf.h"

namespace spark_operator::cli {
namespace {

constexpr const char* kPrincipalProperty = "spark.kerberos.principal";
constexpr const char* kKeytabProperty = "spark.kerberos.keytab";

struct PropertyFlag {
  Flag flag;
  const char* key;
  const char* variable = "";  // Of the environment, as the last resort.
};

constexpr PropertyFlag kPropertyFlags[] = {
    {{"--name", "", "NAME", "The application's name. Without it, one is generated"}, "spark.app.name"},
    {{"--image", "", "IMAGE", "Short for spark.kubernetes.container.image"}, apis::kImageProperty},
    {{"--service-account", "", "NAME", "The driver's account"}, kDriverAccountProperty},
    {{"--master", "", "URL", "A k8s:// one is not used: the kubeconfig names the cluster"}, "spark.master"},
    {{"--deploy-mode", "", "MODE", "Only cluster"}, "spark.submit.deployMode"},
    {{"--remote", "", "URL", "Refused, since a client of Spark Connect runs on your machine"}, "spark.remote"},
    {{"--jars", "", "LIST", "More jars"}, "spark.jars"},
    {{"--packages", "", "LIST", "Maven coordinates, which the driver resolves"}, "spark.jars.packages"},
    {{"--exclude-packages", "", "LIST", "Their dependencies to leave out"}, "spark.jars.excludes"},
    {{"--repositories", "", "LIST", "Where else to look for them"}, "spark.jars.repositories"},
    {{"--py-files", "", "LIST", "Python's modules, archives and package folders"}, "spark.submit.pyFiles"},
    {{"--files", "", "LIST", "Files for each working directory"}, "spark.files"},
    {{"--archives", "", "LIST", "Archives to unpack there"}, "spark.archives"},
    {{"--driver-memory", "", "SIZE", "The driver's heap"}, "spark.driver.memory", "SPARK_DRIVER_MEMORY"},
    {{"--driver-cores", "", "COUNT", "Its cores"}, "spark.driver.cores"},
    {{"--driver-java-options", "", "TEXT", "Its JVM's options"}, "spark.driver.extraJavaOptions"},
    {{"--driver-library-path", "", "PATH", "Its native libraries"}, "spark.driver.extraLibraryPath"},
    {{"--driver-class-path", "", "PATH", "Its further classes"}, "spark.driver.extraClassPath"},
    {{"--executor-memory", "", "SIZE", "An executor's heap"}, "spark.executor.memory", "SPARK_EXECUTOR_MEMORY"},
    {{"--executor-cores", "", "COUNT", "Its cores"}, "spark.executor.cores", "SPARK_EXECUTOR_CORES"},
    {{"--num-executors", "", "COUNT", "How many there are: 2 by default"}, "spark.executor.instances"},
    {{"--total-executor-cores", "", "COUNT", "On a standalone cluster"}, "spark.cores.max"},
    {{"--principal", "", "NAME", "For Kerberos"}, kPrincipalProperty},
    {{"--keytab", "", "URI", "Its keytab, as local://"}, kKeytabProperty},
};

// Spark keeps a line break at either end, since it can only have been written there as an escape.
std::string TrimmedAsInSpark(std::string_view value) {
  const auto is_blank = [](unsigned char c) { return c <= ' ' && c != '\r' && c != '\n'; };
  while (!value.empty() && is_blank(value.front())) value.remove_prefix(1);
  while (!value.empty() && is_blank(value.back())) value.remove_suffix(1);
  return std::string(value);
}

absl::StatusOr<StringMap> ReadPropertiesFile(const std::string& path, SubmitProperties& out) {
  const absl::StatusOr<std::string> text = ReadFile(path);
  if (!text.ok()) return Invalid(text.status().message());
  absl::StatusOr<StringMap> read = ReadProperties(*text);
  if (!read.ok()) return Invalid(path, ": ", read.status().message());
  if (!IsUtf8(*text)) out.warnings.push_back(path + ": is not UTF-8, so some of its characters are lost");
  for (auto& [key, value] : *read) value = TrimmedAsInSpark(value);
  out.sources.push_back(path);
  return read;
}

absl::StatusOr<StringMap> ReadSparkDefaults(const StringMap& environment, SubmitProperties& out) {
  const std::string folder = SparkConfFolder(environment);
  const std::string path = folder + "/spark-defaults.conf";
  if (std::error_code error; folder.empty() || !std::filesystem::is_regular_file(path, error)) return StringMap();
  ASSIGN_OR_RETURN(StringMap defaults, ReadPropertiesFile(path, out));
  for (const char* key : {"spark.submit.deployMode", "spark.remote"}) defaults.erase(key);
  // A k8s:// master stays, to draw its warning: it may name another cluster than the kubeconfig does.
  if (!Lookup(defaults, "spark.master").starts_with("k8s:")) defaults.erase("spark.master");
  return defaults;
}

// The flag if it was given, and otherwise its property.
std::string NameAsGiven(const Arguments& arguments, const PropertyFlag& each) {
  return std::string(arguments.Has(each.flag.name) ? each.flag.name : each.key);
}

absl::Status CheckAmount(const std::string& name, const PropertyFlag& each, const std::string& value, bool may_be_0) {
  const spark::Conf one({{"", value}}, "");
  if (each.flag.value == "SIZE" && one.Mebibytes("", 0).value_or(0) <= 0)
    return Invalid(name, ": must be a positive whole number with a unit, as in 512m or 2g");
  if (each.flag.value == "COUNT" && (value.empty() || !one.Number("", 0, may_be_0 ? 0 : 1, INT32_MAX).ok()))
    return Invalid(name, ": must be a positive whole number");
  return absl::OkStatus();
}

}  // namespace

std::vector<Flag> PropertyFlags() {
  std::vector<Flag> flags;
  for (const PropertyFlag& each : kPropertyFlags) {
    Flag& flag = flags.emplace_back(each.flag);
    // Scripts pass --jars "$JARS" whether or not there are any.
    flag.may_be_empty = flag.value == "LIST" || flag.value == "TEXT" || flag.value == "PATH";
    flag.may_follow_operand = flag.name != "--remote";
  }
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

absl::StatusOr<SubmitProperties> ReadSubmitProperties(const Arguments& arguments, const StringMap& environment) {
  SubmitProperties out;
  StringMap& conf = out.conf;
  ASSIGN_OR_RETURN(conf, ConfAssignments(arguments));
  if (arguments.Has("--properties-file")) {
    absl::StatusOr<StringMap> read = ReadPropertiesFile(arguments.Last("--properties-file"), out);
    if (!read.ok()) return Within("--properties-file", read.status());
    conf.merge(*read);
  }
  if (!arguments.Has("--properties-file") || arguments.Has("--load-spark-defaults")) {
    ASSIGN_OR_RETURN(StringMap defaults, ReadSparkDefaults(environment, out));
    conf.merge(defaults);
  }
  std::erase_if(conf, [&](const auto& entry) {
    if (entry.first.starts_with("spark.")) return false;
    out.warnings.push_back(entry.first + ": is left out, since it does not begin with \"spark.\"");
    return true;
  });
  for (const auto& [flag, key, variable] : kPropertyFlags) {
    if (arguments.Has(flag.name)) conf[key] = arguments.Last(flag.name);
    if (const std::string& value = Lookup(environment, variable); !value.empty() && conf.emplace(key, value).second)
      out.sources.emplace_back(variable);
    if (flag.value == "LIST" && ParseList(Lookup(conf, key)).empty()) conf.erase(key);
  }
  for (const auto& [old, key] :
       {std::pair("spark.yarn.principal", kPrincipalProperty), std::pair("spark.yarn.keytab", kKeytabProperty)}) {
    if (conf.contains(old)) conf.emplace(key, Lookup(conf, old));
  }
  return out;
}

std::string SparkConfFolder(const StringMap& environment) {
  const std::string& own = Lookup(environment, "SPARK_CONF_DIR");
  const std::string& home = Lookup(environment, "SPARK_HOME");
  return own.empty() && !home.empty() ? home + "/conf" : own;
}

absl::Status CheckSubmitProperties(const Arguments& arguments, const StringMap& conf) {
  const bool is_dynamic = absl::EqualsIgnoreCase(Lookup(conf, "spark.dynamicAllocation.enabled"), "true");
  for (const PropertyFlag& each : kPropertyFlags) {
    if (!conf.contains(each.key)) continue;
    const std::string name = NameAsGiven(arguments, each);
    const std::string& value = Lookup(conf, each.key);
    RETURN_IF_ERROR(CheckAmount(name, each, value, is_dynamic && each.flag.name == "--num-executors"));
    if (each.flag.name == "--remote")
      return Invalid(name, ": a client of Spark Connect runs on your machine, not as an application; use spark-submit");
    if (each.flag.name == "--principal" && arguments.Has("--proxy-user"))
      return Invalid("--proxy-user and ", name, " exclude each other");
  }
  if (conf.contains(kPrincipalProperty) != conf.contains(kKeytabProperty))
    return Invalid("--principal and --keytab: give both, or neither");
  if (conf.contains(kKeytabProperty) && IsLocalPath(Lookup(conf, kKeytabProperty)))
    return Invalid("--keytab: is never sent; mount it from a Secret with spark.kubernetes.driver.secrets.NAME, and ",
                   "give its path as local://");
  return absl::OkStatus();
}

}  // namespace spark_operator::cli
