#include "operator/apis/apache/common_spec.h"

namespace spark_operator::apis {

void RuntimeVersionsSpec::Read(SpecReader& in) {
  in("sparkVersion", spark_version);
  in("scalaVersion", scala_version);
  in("jdkVersion", jdk_version);
}

void ObjectParts::Read(SpecReader& in) {
  in(prefix + "Metadata", metadata);
  in(prefix + "Spec", spec);
}

void ApacheCommonSpec::ReadCommon(SpecReader& in) {
  in("runtimeVersions", runtime_versions);
  in("sparkConf", spark_conf);
}

}  // namespace spark_operator::apis
