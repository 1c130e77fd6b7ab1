// Reads and writes the ConfigMaps of sizing histories. They are not watched, so they cost nothing while sizing is off.
#pragma once

#include <map>
#include <string>

#include "operator/kube/client.h"
#include "steps/sizing/history.h"

namespace spark_operator::controllers {

class Histories {
 public:
  explicit Histories(kube::Client* client) : client_(client) {}

  // Empty if there is none.
  Task<absl::StatusOr<steps::SizingHistory>> Read(std::string ns, std::string key);
  // Returns the history with the run, which it holds once however often this is called.
  Task<absl::StatusOr<steps::SizingHistory>> Record(std::string ns, steps::SizingTerms terms, steps::PastRun run);

 private:
  struct Stored {
    std::string version;  // Empty if the ConfigMap does not exist.
    steps::SizingHistory history;
  };
  Task<absl::StatusOr<Stored>> Get(std::string ns, std::string key);
  Task<absl::StatusOr<steps::SizingHistory>> Update(std::string ns, steps::SizingTerms terms, steps::PastRun run);

  // Runs of one key that end together take turns, or each would make all the others conflict.
  struct Turns {
    kube::FairSlots writer{1};
    int users = 0;
  };

  kube::Client* const client_;
  std::map<std::string, Turns> turns_;  // By namespace and key.
};

}  // namespace spark_operator::controllers
