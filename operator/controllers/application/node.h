// Reading whether a Node is ready.
#pragma once

#include <string>

#include "observers/lost_node.h"
#include "operator/kube/client.h"

namespace spark_operator::controllers {

// Missing rights are no error, and a Node that is gone is not ready.
Task<absl::StatusOr<observers::Node>> ReadNode(kube::Client* client, std::string name);

}  // namespace spark_operator::controllers
