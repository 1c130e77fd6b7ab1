// The Events about one object.
#pragma once

#include <string>
#include <vector>

#include "operator/kube/client.h"

namespace spark_operator::kube {

struct Event {
  std::string type;
  std::string reason;
  std::string message;
  absl::Time at;  // Its latest repeat.
  int64_t count = 1;
};

// Oldest first.
Task<absl::StatusOr<std::vector<Event>>> EventsAbout(Client* client, std::string ns, std::string uid);

}  // namespace spark_operator::kube
