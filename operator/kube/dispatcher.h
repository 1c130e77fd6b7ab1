// Runs a work queue's keys as a bounded number of coroutines.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "operator/async/task.h"
#include "operator/kube/work_queue.h"

namespace spark_operator::kube {

class Dispatcher {
 public:
  // Returns when to run the key again, or an error, which is logged and retried with back-off.
  using Work = std::function<Task<absl::StatusOr<absl::Time>>(std::string key)>;

  Dispatcher(const Executor& executor, int parallelism, Work work);

  // Keys wait until Run is called.
  void Add(const std::string& key, Lane lane);

  // Ends once Stop was called and the running work has ended or had `grace` to do so.
  Task<void> Run();
  void Stop(absl::Duration grace);

  // When the longest-running work began, or the infinite future.
  absl::Time BusySince() const;

 private:
  Task<void> RunOne(std::string key);

  const Executor executor_;
  const size_t parallelism_;
  const Work work_;
  WorkQueue queue_;
  std::map<std::string, absl::Time> running_;
  absl::Time stop_by_ = absl::InfiniteFuture();
  Waiters changed_;
};

}  // namespace spark_operator::kube
