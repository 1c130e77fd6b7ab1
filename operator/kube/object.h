// What the cache and the client know of any Kubernetes object.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "operator/base/json.h"

namespace spark_operator::kube {

// A kind of object, as the API serves it.
struct Resource {
  std::string_view api_version;
  std::string_view kind;
  std::string_view plural;

  // An empty namespace means all of them, and an empty name the collection.
  std::string Path(std::string_view ns, std::string_view name = "") const;
};

// For any description of a kind that has the same three members.
template <typename Names>
Resource ResourceOf(const Names& names) {
  return {names.api_version, names.kind, names.plural};
}

inline constexpr Resource kPods = {"v1", "Pod", "pods"};
inline constexpr Resource kConfigMaps = {"v1", "ConfigMap", "configmaps"};
inline constexpr Resource kServices = {"v1", "Service", "services"};
inline constexpr Resource kClaims = {"v1", "PersistentVolumeClaim", "persistentvolumeclaims"};
inline constexpr Resource kEvents = {"v1", "Event", "events"};
inline constexpr Resource kQuotas = {"v1", "ResourceQuota", "resourcequotas"};
inline constexpr Resource kNamespaces = {"v1", "Namespace", "namespaces"};
inline constexpr Resource kNodes = {"v1", "Node", "nodes"};
inline constexpr Resource kLeases = {"coordination.k8s.io/v1", "Lease", "leases"};
inline constexpr Resource kStatefulSets = {"apps/v1", "StatefulSet", "statefulsets"};
inline constexpr Resource kAutoscalers = {"autoscaling/v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers"};
inline constexpr Resource kBudgets = {"policy/v1", "PodDisruptionBudget", "poddisruptionbudgets"};
inline constexpr Resource kIngresses = {"networking.k8s.io/v1", "Ingress", "ingresses"};
inline constexpr Resource kNetworkPolicies = {"networking.k8s.io/v1", "NetworkPolicy", "networkpolicies"};

// These exist only where their CRDs are installed.
inline constexpr Resource kHttpRoutes = {"gateway.networking.k8s.io/v1", "HTTPRoute", "httproutes"};
inline constexpr Resource kGrpcRoutes = {"gateway.networking.k8s.io/v1", "GRPCRoute", "grpcroutes"};
inline constexpr Resource kPodGroups = {"scheduling.volcano.sh/v1beta1", "PodGroup", "podgroups"};
inline constexpr Resource kPluginPodGroups = {"scheduling.x-k8s.io/v1alpha1", "PodGroup", "podgroups"};

// The name under which the API server records our writes.
inline constexpr std::string_view kFieldManager = "spark-operator";

std::string Key(std::string_view ns, std::string_view name);
std::string KeyOf(const Json& metadata);
std::pair<std::string, std::string> SplitKey(std::string_view key);

struct ObjectMeta {
  std::string ns;
  std::string name;
  std::string uid;
  std::string version;  // Opaque: compare for equality only.
  int64_t generation = 0;
  std::vector<std::string> finalizers;
  std::optional<absl::Time> deletion_time;
  absl::Duration deletion_grace;

  std::string key() const { return Key(ns, name); }
  bool Is(std::string_view other_uid, std::string_view other_version) const {
    return version == other_version && uid == other_uid;
  }
  bool HasFinalizer(std::string_view finalizer) const;
  // Nothing holds it back any more, so the server removed it with the request that returned it.
  bool IsGone() const { return deletion_time && finalizers.empty() && deletion_grace == absl::ZeroDuration(); }
};

ObjectMeta ReadMeta(const Json& object);

// The base of the small typed views that caches hold in place of JSON.
struct Object {
  virtual ~Object() = default;
  ObjectMeta meta;
  std::string owner_uid;                // Of the owner that its controller cares about. Empty if there is none.
  bool may_be_adopted = false;          // It has no owner, and its controller knows it for one of its own.
  std::vector<std::string> index_keys;  // For Cache::Find.
};
using ObjectPtr = std::shared_ptr<const Object>;

// One that has nothing but the metadata.
ObjectPtr BareView(const Json& object, const Object* previous = nullptr);

// Makes a view of any JSON without failing. `previous` is the cached view under that name, or null.
using Decoder = std::function<ObjectPtr(const Json& object, const Object* previous)>;

Json OwnerReference(const Resource& resource, const ObjectMeta& owner);
// Null if there is none. Of several the last counts: a template may bring owners of its own, and ours comes after them.
const Json& OwnerOfKind(const Json& metadata, std::string_view api_version, std::string_view kind);
bool IsOwnedBy(const Json& object, std::string_view uid);

// A merge patch that makes `owner` the only one.
Json OwnerPatch(const Resource& resource, const ObjectMeta& owner);

// What a merge patch asked of `metadata` that the result lacks, as in "the label a". Empty if it has all.
// `finalizers_before` tells the finalizers that the patch removed.
std::string LostMetadata(const Json& asked, const std::vector<std::string>& finalizers_before, const Json& result);

// A merge patch that adds or removes one finalizer. It holds the whole list, so it must be sent conditionally.
Json FinalizerPatch(const ObjectMeta& meta, std::string_view finalizer, bool present);

}  // namespace spark_operator::kube
