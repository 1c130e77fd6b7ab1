#include "operator/apis/apache/advice.h"

#include "absl/strings/str_cat.h"
#include "operator/spark/submission_keys.h"

namespace spark_operator::apis {

Advice::Advice(const ApacheCommonSpec& spec) {
  const RuntimeVersionsSpec& versions = spec.runtime_versions;
  for (const auto& [key, value] : spec.spark_conf) {
    if (const std::string doubt = spark::SuspectKey(key, versions.spark_version); !doubt.empty())
      lines.push_back(absl::StrCat("spec.sparkConf[", key, "]: ", doubt));
  }
  NoEffect(versions.scala_version.has_value(), "runtimeVersions.scalaVersion", "; the image decides");
  NoEffect(versions.jdk_version.has_value(), "runtimeVersions.jdkVersion", "; the image decides");
}

void Advice::NoEffect(bool is_set, std::string_view field, std::string_view why) {
  if (is_set) lines.push_back(absl::StrCat("spec.", field, ": has no effect", why));
}

}  // namespace spark_operator::apis
