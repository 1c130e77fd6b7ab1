// One API's way of writing down an application. The steps and the controller are the same for all.
#pragma once

#include <string>
#include <string_view>

#include "operator/base/json.h"
#include "operator/spark/driver.h"
#include "steps/application.h"
#include "steps/status.h"

namespace spark_operator::apis {

struct ApiNames {
  std::string_view api_version;
  std::string_view kind;
  std::string_view plural;
  std::string_view finalizer;
  std::pair<std::string, std::string> operator_label;  // On every pod of ours, as key and value.
  std::string_view application_label;
};

struct AttemptIdentity {
  std::string ns;
  std::string name;
  std::string uid;
  int64_t attempt = 0;
};

// No I/O, and any JSON is safe to pass.
class Dialect {
 public:
  virtual ~Dialect() = default;

  virtual const ApiNames& names() const = 0;

  virtual steps::Application DecodePolicy(const Json& spec) const = 0;
  // Errors name the field. kInvalidArgument ends the attempt as SchedulingFailure, and any other code as Failed.
  virtual absl::StatusOr<spark::Submission> DecodeSubmission(const AttemptIdentity& who, const Json& spec) const = 0;

  virtual steps::Status DecodeStatus(const Json& stored) const = 0;
  // Null if there is nothing to write: `stored` already says all of it that its schema can hold.
  virtual Json EncodeStatus(const steps::Application& app, const steps::Status& status, int64_t generation,
                            const Json& stored) const = 0;
};

}  // namespace spark_operator::apis
