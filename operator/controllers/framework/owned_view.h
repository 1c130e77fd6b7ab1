// An object that a resource owns and keeps in step with its spec: how the cache holds it, and the patch that makes it
// match. No I/O.
#pragma once

#include <memory>
#include <string>

#include <nlohmann/json.hpp>

#include "operator/kube/object.h"

namespace spark_operator::controllers {

struct OwnedView : kube::Object {
  std::string owner_name;  // Empty if no resource of the kind owns it.
  StringMap labels;
  StringMap annotations;
  std::string spec;
  bool spec_edited_by_others = false;
  int64_t ready_replicas = 0;
};
using OwnedPtr = std::shared_ptr<const OwnedView>;

// `owner_label` holds the owner's name. The view's index key is kube::Key of the namespace and that label's value.
OwnedPtr DecodeOwned(const kube::Resource& owner, std::string_view owner_label, const Json& object,
                     const OwnedView* previous);

class DesiredObject {
 public:
  struct Rules {
    bool autoscaled = false;  // Its replicas count only at its creation, or while it has none.
    // A StatefulSet whose selector lacks this label was made by the operator that had the resource before.
    std::string_view own_selector_label;
  };
  DesiredObject(Json object, Rules rules);

  const Json& object() const { return object_; }
  const std::string& digest() const { return digest_; }

  // Stays the same while neither this nor the parts of `live` that it governs change.
  std::string Fingerprint(const OwnedView& live) const;

  // For when no fingerprint is known. The server's defaults and unknown fields can make this false when all is well.
  bool SeemsToMatch(const OwnedView& live) const;

  // A merge patch. It replaces the whole spec, and the server fills its defaults in again.
  Json PatchFor(const OwnedView& live) const;

 private:
  Json SpecFor(const Json& live_spec) const;
  bool HasInheritedSelector(const Json& live_spec) const;
  bool IsLeftAsAdopted(const OwnedView& live, const Json& live_spec) const;

  Json object_;
  Rules rules_;
  std::string digest_;
};

}  // namespace spark_operator::controllers
