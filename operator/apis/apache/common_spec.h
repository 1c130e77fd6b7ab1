// The fields that applications and clusters both have.
#pragma once

#include <optional>
#include <string>

#include "operator/apis/spec_reader.h"

namespace spark_operator::apis {

// On everything that an operator makes. Its value is that operator's name.
inline constexpr const char* kOperatorLabel = "spark.operator/name";

struct RuntimeVersionsSpec {
  std::string spark_version;
  // These two only cause advice.
  std::optional<std::string> scala_version;
  std::optional<std::string> jdk_version;

  void Read(SpecReader& in);
};

// The metadata and spec that a manifest gives for one Kubernetes object, as PREFIXMetadata and PREFIXSpec.
struct ObjectParts {
  std::string prefix;
  Json metadata;
  Json spec;

  void Read(SpecReader& in);
};

struct ApacheCommonSpec {
  RuntimeVersionsSpec runtime_versions;
  StringMap spark_conf;

  void ReadCommon(SpecReader& in);
};

}  // namespace spark_operator::apis
