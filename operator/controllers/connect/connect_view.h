// A Connect server's or executor's pod as the cache holds it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "operator/kube/object.h"
#include "steps/connect/connect.h"

namespace spark_operator::controllers {

struct ConnectPodView : kube::Object {
  std::string phase;                           // In lower case.
  std::optional<steps::ConnectServer> server;  // Unset for an executor.
  std::string connect_key;                     // Of a server's owner.
};
using ConnectPodPtr = std::shared_ptr<const ConnectPodView>;

// An executor has the same index key as its server's Service.
ConnectPodPtr DecodeConnectPod(const Json& object, const ConnectPodView* previous);

}  // namespace spark_operator::controllers
