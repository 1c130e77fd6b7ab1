// What the parts of one simulation share: time, the API server, and the truth that the operator is held to.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "operator/simulator/api_server.h"
#include "operator/simulator/timeline.h"

namespace spark_operator::simulator {

inline constexpr const char* kNamespace = "jobs";

inline constexpr kube::Resource kApacheApplications = {"spark.apache.org/v1", "SparkApplication", "sparkapplications"};
inline constexpr kube::Resource kClusters = {"spark.apache.org/v1", "SparkCluster", "sparkclusters"};
inline constexpr kube::Resource kKubeflowApplications = {"sparkoperator.k8s.io/v1beta2", "SparkApplication",
                                                         "sparkapplications"};
inline constexpr kube::Resource kSchedules = {"sparkoperator.k8s.io/v1beta2", "ScheduledSparkApplication",
                                              "scheduledsparkapplications"};
inline constexpr kube::Resource kConnects = {"sparkoperator.k8s.io/v1alpha1", "SparkConnect", "sparkconnects"};

inline constexpr const kube::Resource* kApplicationKinds[] = {&kApacheApplications, &kKubeflowApplications};
// In the order in which Velero restores them.
inline constexpr const kube::Resource* kAllKinds[] = {
    &kube::kClaims,         &kube::kConfigMaps, &kube::kPods,     &kube::kNetworkPolicies,
    &kube::kBudgets,        &kSchedules,        &kube::kServices, &kApacheApplications,
    &kKubeflowApplications, &kClusters,         &kConnects,       &kube::kStatefulSets};

// What a seed has drawn for the operator's installation.
struct Installation {
  bool prunes = false;  // The CRDs are upstream's.
  bool elects_leader = false;
  int max_running = 0;  // Zero for no queue.
  int airflow_timeout_seconds = 0;
  int max_cores = 0;            // With all executors counted. Zero for no such limit.
  bool shares_watches = false;  // A second namespace is listed, and one watch of each kind serves both.
  bool has_policies = false;    // SparkPolicies, which give the image.
  bool has_sizing = false;      // Jobs are in Auto mode, under one key.
};

// What really became of a pod.
struct PodTruth {
  enum class Origin { kLaunched, kLandedLate, kCopied, kRestored };
  enum class Fate { kOpen, kSucceeded, kFailed, kDisrupted };

  Origin origin = Origin::kLaunched;
  bool is_surplus = false;  // It decides no attempt, and runs until it is stopped.
  Fate fate = Fate::kOpen;
  // It ended just before it was deleted, so it may count as disrupted or not.
  bool is_tie = false;
  bool is_recorded = false;  // Status has its ending.
  absl::Time ended_at = absl::InfiniteFuture();
  bool has_had_executor = false;  // One of the driver's has started.
  int failed_executors = 0;
  int kept_failed_executors = 0;
};

struct Violation {
  std::string subject;  // What the trace should be about.
  std::string what;
};

struct World {
  explicit World(uint64_t seed);

  // These act as a user or a part of the cluster would. Null if there is none, or the request fails.
  ApiServer::StoredPtr Find(const kube::Resource& kind, const std::string& name) const;
  // The same, but only if it still has that uid.
  ApiServer::StoredPtr Refresh(const kube::Resource& kind, const Json& object) const;
  std::vector<ApiServer::StoredPtr> All(const kube::Resource& kind) const { return server.All(kind.Path("")); }
  ApiServer::StoredPtr Create(const kube::Resource& kind, Json object);
  void Patch(const kube::Resource& kind, const std::string& name, Json patch, const std::string& subresource = "");
  void Delete(const kube::Resource& kind, const std::string& name, bool force = false);

  // Only the first counts.
  void Violate(std::string_view subject, std::string_view what);

  Timeline time;
  ApiServer server;
  Installation installation;

  std::map<std::string, PodTruth> pods;  // By uid.
  std::set<std::string> lost_nodes;
  std::map<std::string, absl::Time> last_outages;  // When they began, by node.
  std::string refused_resource;                    // The site's policy is against the objects whose names begin so.
  bool has_had_two_leaders = false;
  int lost_leads = 0;
  bool was_restored = false;
  // The names that they were about. Lists, watches, Events and the Lease are left out.
  std::vector<std::string> operator_requests;
  std::optional<Violation> violation;
};

inline const std::string& NameOf(const Json& object) { return Text(At(object, "metadata", "name")); }
inline const std::string& UidOf(const Json& object) { return Text(At(object, "metadata", "uid")); }
inline const std::string& LabelOf(const Json& object, std::string_view key) {
  return Text(At(object, "metadata", "labels", key));
}
inline bool IsDeleted(const Json& object) { return At(object, "metadata").contains("deletionTimestamp"); }
inline bool IsGated(const Json& pod) { return !At(pod, "spec", "schedulingGates").empty(); }
inline bool IsRestored(const Json& object) { return !LabelOf(object, "velero.io/restore-name").empty(); }

// Every object's name begins with that of the resource that a user made, such as "r3".
inline std::string ResourceOf(std::string_view name) { return std::string(name.substr(0, name.find_first_of("-."))); }
// Null if it has none of that kind.
const Json& ApplicationOwning(const Json& object);
const kube::Resource& KindOfApplication(const Json& reference_or_object);
bool IsDriver(const Json& pod);
// It lacks the label by which the operator watches pods.
bool IsUnlabelled(const Json& pod);
// Its containers run, or are yet to. A pod that was deleted by force counts as gone.
bool IsLive(const Json& pod);
// Parses a manifest or a patch that is written in this code.
Json Literal(std::string_view text);

}  // namespace spark_operator::simulator
