// SparkApplication in spark.apache.org/v1.
#pragma once

#include <string>
#include <string_view>

#include "operator/apis/dialect.h"

namespace spark_operator::apis {

inline constexpr const char* kOperatorLabel = "spark.operator/name";

class Apache : public Dialect {
 public:
  // `operator_name` marks the pods that this operator watches.
  explicit Apache(std::string operator_name);

  const ApiNames& names() const override { return names_; }
  std::unique_ptr<const ApplicationSpec> DecodeSpec(const Json& spec) const override;
  Glance GlanceAt(const Json& stored) const override;
  steps::Status DecodeStatus(const Json& stored) const override;
  Json EncodeStatus(const steps::Application& app, const steps::Status& status, const StatusContext& context,
                    const Json& stored) const override;

  absl::StatusOr<spark::Submission> DecodeSubmission(const AttemptIdentity& who, const Json& spec) const;

 private:
  class Decoded;

  steps::Application DecodePolicy(const Json& spec) const;
  absl::StatusOr<spark::DriverObjects> Build(const AttemptIdentity& who, const Json& spec,
                                             const spark::TemplateReader& read_template) const;
  static bool AllocatesDynamically(const Json& spec);

  ApiNames names_;
};

}  // namespace spark_operator::apis
