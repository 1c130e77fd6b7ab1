// The limits of policies. They are checked on what is about to be launched, so no other spelling gets past them.
#pragma once

#include <string>

#include "operator/apis/native/templates.h"
#include "operator/apis/shared_spec.h"
#include "operator/apis/sizing.h"

namespace spark_operator::apis::native {

struct JobPod {
  Json others;            // The PodSpec without Spark's container.
  Json container;         // Spark's. Its resources count where they are above what the properties give.
  std::string field;      // Of the template.
  StringMap part_fields;  // By container name, for those that come from another field. "" is for the memory limit.
};

struct Job {
  const spark::Conf& conf;  // As the driver gets it.
  std::string_view spark_version;
  JobPod driver;
  JobPod executor;
  bool hides_executor_template = false;  // The driver reads one that the operator has not seen.
  int64_t queue_priority = 0;
  std::vector<std::pair<std::string, int64_t>> executor_counts;  // By field, those that are in no property.
};
// Without the fields.
Job JobOf(const spark::DriverObjects& objects, std::string_view spark_version);

// A refusal names the field, the rule and the policy.
absl::Status CheckLimits(const Policies& policies, const Job& job);
// The reason that status gives for a builder's error.
steps::Reason ReasonOf(const absl::Status& error);

// Gives a dynamic allocation that has no maximum the lowest limit. It also writes out Spark's default for a size that
// is limited, since spark-submit would otherwise take that from a variable of the driver's.
void FillInLimited(const Policies& policies, spark::Conf& conf);

// `pod` is without the policies' templates, here and below.
MemoryRoom RoomForMemory(const Policies& policies, RoleTemplate pod, const spark::Conf& conf);

// `retry` for one role: a raise of memory stops at the limit, and an enforced size is not raised at all.
RetryPolicySpec RetryWithinLimits(const Policies& policies, RetryPolicySpec retry, RoleTemplate pod,
                                  const spark::Conf& conf);

// `priority`, or the lowest limit if that is lower.
int64_t PriorityWithinLimits(const Policies& policies, int64_t priority);

}  // namespace spark_operator::apis::native
