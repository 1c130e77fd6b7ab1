// The kinds, labels and object names of sparkoperator.k8s.io.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "operator/apis/dialect.h"

namespace spark_operator::apis::kubeflow {

inline constexpr const char* kApplicationLabel = "sparkoperator.k8s.io/app-name";
inline constexpr const char* kSubmissionLabel = "sparkoperator.k8s.io/submission-id";
inline constexpr const char* kLaunchedLabel = "sparkoperator.k8s.io/launched-by-spark-operator";
inline constexpr const char* kCreatedLabel = "sparkoperator.k8s.io/created-by-spark-operator";
inline constexpr const char* kMutatedLabel = "sparkoperator.k8s.io/mutated-by-spark-operator";
inline constexpr const char* kScheduleLabel = "sparkoperator.k8s.io/scheduled-app-name";
inline constexpr const char* kConnectLabel = "sparkoperator.k8s.io/connect-name";

const ApiNames& ApplicationNames();
const ApiNames& ScheduleNames();
const ApiNames& ConnectNames();

// The upstream CRD keeps no field of ours, so the attempt's number and the digest of its spec are stored inside
// status.submissionID. That is a UUID of version 8, where Kubeflow's operator writes version 4.
struct SubmissionId {
  static constexpr size_t kSpecDigits = 15;

  int64_t attempt = 0;
  std::string spec;

  std::string Format(std::string_view uid) const;
  static std::optional<SubmissionId> Parse(std::string_view text);
  bool operator==(const SubmissionId&) const = default;
};

// `suffix` begins with a dash. Shortened as Kubeflow's operator does it, wherever that gives a valid name.
std::string UiObjectName(std::string_view application, std::string_view suffix);
std::string ConfigMapVolumeName(std::string_view map);

}  // namespace spark_operator::apis::kubeflow
