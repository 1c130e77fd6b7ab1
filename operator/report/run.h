// An application of either API, as people want to read it. No I/O.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "operator/apis/dialect.h"
#include "operator/kube/object.h"

namespace spark_operator::cli {

struct Api {
  std::string_view name;  // As --api takes it.
  const apis::Dialect* dialect;

  kube::Resource resource() const;
};
// Apache's, which is the default, comes first.
std::span<const Api> Apis();
const Api& KubeflowApi();

struct Moment {
  std::optional<absl::Time> at;
  int64_t attempt = 0;  // From 1.
  std::string state;
  steps::Cause cause;
  int64_t key = 0;  // Tells two alike apart.
};

struct Job {
  Job(const Api& api, Json object);

  // As kubectl names it: sparkapplication.GROUP/NAME.
  std::string FullName() const;
  // The API's own word.
  std::string State() const;
  // Nothing more will happen to it.
  bool HasEnded() const;
  bool HasSucceeded() const;
  // Succeeded, the kind of failure, or empty while there is none.
  std::string Outcome() const;
  // Why it waits, why it failed, or else why the last attempt did. Empty if all is well.
  steps::Cause Diagnosis() const;
  // Oldest first. Kubeflow's status has only each attempt's launch and its last state.
  std::vector<Moment> Timeline() const;

  const Api* api;
  Json object;
  kube::ObjectMeta meta;
  steps::Status status;
};

// "Reason: Sentence", or as much of that as there is.
std::string InWords(const steps::Cause& cause);

}  // namespace spark_operator::cli
