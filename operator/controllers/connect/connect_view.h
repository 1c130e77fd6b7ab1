// A Connect server's or executor's pod as the cache holds it.
#pragma once

#include <optional>
#include <string>

#include "observers/pod.h"
#include "operator/kube/object.h"

namespace spark_operator::controllers {

struct ConnectPodView : kube::Object {
  std::string phase;  // In lower case.
  bool is_executor = false;

  // The rest is for a server.
  std::string connect_key;
  std::string connect_uid;
  std::string spec;  // The digest that it was built from. Empty on another operator's.
  std::string ip;
  absl::Time created;
  bool ready = false;
  bool has_ended = false;  // For good: the kubelet will not restart it.
  std::optional<observers::Cause> trouble;
};

// An executor's index key is that of MembersOfCluster, for the server's label.
kube::ObjectPtr DecodeConnectPod(const Json& object, const kube::Object* previous);

}  // namespace spark_operator::controllers
