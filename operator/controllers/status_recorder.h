// Writes an application's status, and tells listeners what changed.
#pragma once

#include <functional>
#include <vector>

#include "operator/apis/dialect.h"
#include "operator/controllers/application_view.h"
#include "operator/kube/store.h"

namespace spark_operator::controllers {

class StatusRecorder {
 public:
  // Called after a change is stored. It must not block.
  using Listener =
      std::function<void(const kube::ObjectMeta& application, const steps::Status& before, const steps::Status& after)>;

  // The store's cache is where the last written status is kept.
  StatusRecorder(const apis::Dialect* dialect, kube::Store* applications,
                 absl::Duration first_retry = absl::Milliseconds(100))
      : dialect_(dialect), applications_(applications), first_retry_(first_retry) {}

  void AddListener(Listener listener) { listeners_.push_back(std::move(listener)); }

  // Returns false if there was nothing to write. Retries what is transient. A conflict means that someone
  // else changed the application, whose newer version is then in the cache: decide again.
  Task<absl::StatusOr<bool>> Record(ApplicationPtr application, steps::Application policy, steps::Status status);

 private:
  Task<absl::StatusOr<kube::ObjectPtr>> Write(ApplicationPtr application, Json patch);

  const apis::Dialect* const dialect_;
  kube::Store* const applications_;
  const absl::Duration first_retry_;
  std::vector<Listener> listeners_;
};

// A listener that logs each new state and each new reason for waiting.
void LogChanges(const kube::ObjectMeta& application, const steps::Status& before, const steps::Status& after);

}  // namespace spark_operator::controllers
