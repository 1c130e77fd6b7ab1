// The annotations that the controllers write. Stored objects carry them across upgrades, so none may change.
#pragma once

namespace spark_operator::pods {

// On every object of an attempt: the attempt, and the generation of the spec, that it was built for.
inline constexpr const char* kAttemptAnnotation = "spark.operator/attempt";
inline constexpr const char* kGenerationAnnotation = "spark.operator/generation";

// On the driver pod: the name of Spark's container, the objects created with it, and the IP of its UI's Service.
inline constexpr const char* kContainerAnnotation = "spark.operator/container";
inline constexpr const char* kCompanionsAnnotation = "spark.operator/companions";
inline constexpr const char* kUiAddressAnnotation = "spark.operator/ui-address";
// On the driver pod too: the millicores and the MiB that it and its initial executors request, with a slash between.
inline constexpr const char* kDemandAnnotation = "spark.operator/demand";

// On the driver pod too: how many executors it always asks for, and a digest of the part of the spec that an edit does
// not change in a live attempt. The second is only there where an edit waits for the next attempt.
inline constexpr const char* kExecutorsAnnotation = "spark.operator/executors";
inline constexpr const char* kLaunchedSpecAnnotation = "spark.operator/launched-spec";

// On an application, its driver and a Connect server: what the launch keeps of its policies. See Policies::Note.
inline constexpr const char* kPoliciesAnnotation = "spark.operator/policies";
// On their companions: a digest of the policies that they were built under, whether the queue gates the executors, and
// the size that was chosen.
inline constexpr const char* kPolicyVersionAnnotation = "spark.operator/policy-version";

// On an application that is to stop for good: its uid, so that a copy of it does not stop too.
inline constexpr const char* kCancelAnnotation = "spark.operator/cancel";

// On an application that the queue admitted before it had a status: its uid.
inline constexpr const char* kAdmittedAnnotation = "spark.operator/admitted";

// On an application whose attempt another operator launched: the digest of the spec, a slash, and that attempt's name.
inline constexpr const char* kAdoptedAnnotation = "spark.operator/adopted-spec";

// On a restored application that no longer waits to be started: its uid. The next restore gives it another.
inline constexpr const char* kResumedAnnotation = "spark.operator/resumed";

// On a cluster's objects and a Connect server's Service: a digest of what was asked for, and the keys of the labels and
// annotations in it.
inline constexpr const char* kDigestAnnotation = "spark.operator/digest";
inline constexpr const char* kKeysAnnotation = "spark.operator/keys";

// On a Kueue Workload: a digest of the pods that it describes. It has kAttemptAnnotation too.
inline constexpr const char* kPodSetsAnnotation = "spark.operator/pod-sets";
// On a cluster's StatefulSets: by role, what Kueue's admission added to the pods, as JSON.
inline constexpr const char* kPlacementAnnotation = "spark.operator/placement";

}  // namespace spark_operator::pods
