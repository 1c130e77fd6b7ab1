// What spark-submit does with its own files, code or network. An operator must not do that for a manifest.

#include "absl/strings/match.h"
#include "operator/spark/features/features.h"

namespace spark_operator::spark {
namespace {

constexpr std::string_view kMountInstead =
    "would be read by the operator; mount a Secret and use spark.kubernetes.authenticate.driver.mounted.*";

constexpr std::pair<std::string_view, std::string_view> kRefused[] = {
    {"spark.driver.host", "is set to the driver's Service, and cannot be chosen"},
    {"spark.driver.bindAddress", "is set to the driver pod's address, and cannot be chosen"},
    {"spark.kubernetes.driver.pod.featureSteps", "needs JVM code in the operator; use a pod template"},
    {"spark.kubernetes.kerberos.krb5.path",
     "would be read by the operator; use spark.kubernetes.kerberos.krb5.configMapName"},
    {"spark.kubernetes.authenticate.driver.oauthToken", kMountInstead},
    {"spark.kubernetes.authenticate.driver.clientKeyFile", kMountInstead},
    {"spark.kubernetes.authenticate.driver.clientCertFile", kMountInstead},
    {"spark.kubernetes.authenticate.driver.caCertFile", kMountInstead},
};

bool IsOnSubmitter(std::string_view uri) {
  const size_t end = uri.find_first_of(":/");
  return end == std::string_view::npos || uri[end] == '/' || absl::StartsWithIgnoreCase(uri, "file:");
}

std::string NotUploaded(std::string_view uri) {
  return absl::StrCat("\"", uri, "\" would be a file of the operator's; use local:// for a path in the image, or a ",
                      "remote address such as s3a://");
}

}  // namespace

absl::Status RefuseSubmitterFeatures(Draft& draft) {
  const Conf& conf = draft.conf;
  for (const auto& [key, why] : kRefused) {
    if (!conf.Get(key).empty()) return conf.Error(key, why);
  }
  if (conf.Get("spark.kubernetes.namespace", draft.in.ns) != draft.in.ns) {
    return conf.Error("spark.kubernetes.namespace", "must be the application's own namespace, " + draft.in.ns);
  }
  for (const auto& [key, inline_template] :
       {std::pair("spark.kubernetes.driver.podTemplateFile", &draft.in.driver_template),
        std::pair("spark.kubernetes.executor.podTemplateFile", &draft.in.executor_template)}) {
    if (conf.Has(key) && inline_template->content.is_null()) {
      return conf.Error(key, "would be read by the operator; put the template in " + inline_template->field);
    }
  }
  for (const char* key :
       {"spark.jars", "spark.files", "spark.archives", "spark.submit.pyFiles", "spark.kerberos.keytab"}) {
    for (const std::string& uri : conf.List(key)) {
      if (IsOnSubmitter(uri)) return conf.Error(key, NotUploaded(uri));
    }
  }
  const std::string& main = draft.in.main_resource;
  if (draft.in.language == Language::kJvm && !main.empty() && IsOnSubmitter(main)) {
    return Invalid(draft.in.main_resource_field, ": ", NotUploaded(main));
  }
  return absl::OkStatus();
}

}  // namespace spark_operator::spark
