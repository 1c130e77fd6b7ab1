// An object of a SparkCluster as the cache holds it, and what it takes to make it match the spec. No I/O.
#pragma once

#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include "observers/pod.h"
#include "operator/apis/dialect.h"
#include "operator/kube/object.h"

namespace spark_operator::controllers {

struct MemberView : kube::Object {
  std::string cluster_name;  // Of its owner. Empty if no cluster owns it.
  std::string cluster_uid;
  StringMap labels;
  StringMap annotations;
  std::string spec;
  bool spec_edited_by_others = false;
  int64_t ready_replicas = 0;
};
using MemberPtr = std::shared_ptr<const MemberView>;

struct MemberPodView : kube::Object {
  std::optional<observers::Cause> obstacle;
};

// The key for Cache::Find of both kinds of view.
std::string MembersOfCluster(std::string_view ns, std::string_view cluster_label);

kube::ObjectPtr DecodeMember(const Json& object, const kube::Object* previous);
// For an owner of another kind, whose name is in `label`.
kube::ObjectPtr DecodeMemberOf(const apis::ApiNames& names, std::string_view label, const Json& object);
kube::ObjectPtr DecodeMemberPod(const Json& object, const kube::Object* previous);

class WantedMember {
 public:
  // The replicas of an `autoscaled` set count only at its creation, or while it has none.
  WantedMember(Json object, bool autoscaled);

  const Json& object() const { return object_; }
  const std::string& digest() const { return digest_; }

  // Stays the same while neither this nor the parts of `live` that it governs change.
  std::string Fingerprint(const MemberView& live) const;

  // For when no fingerprint is known. The server's defaults and unknown fields can make this false when all is well.
  bool SeemsToMatch(const MemberView& live) const;

  // A merge patch. It replaces the whole spec, and the server fills its defaults in again.
  Json PatchFor(const MemberView& live) const;

 private:
  Json SpecFor(const Json& live_spec) const;
  bool IsLeftAsAdopted(const MemberView& live, const Json& live_spec) const;

  Json object_;
  const bool autoscaled_;
  std::string digest_;
};

}  // namespace spark_operator::controllers
