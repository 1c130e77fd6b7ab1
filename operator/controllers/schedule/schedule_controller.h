// Watches ScheduledSparkApplications and their runs, and starts a run at each tick.
#pragma once

#include <optional>
#include <string>

#include "absl/container/node_hash_map.h"
#include "operator/apis/kubeflow/schedule/schedule.h"
#include "operator/controllers/framework/controller.h"
#include "operator/controllers/framework/event_recorder.h"
#include "operator/controllers/framework/options.h"
#include "steps/schedule/schedule.h"

namespace spark_operator::controllers {

class ScheduleController : public Controller {
 public:
  ScheduleController(const Executor& executor, const apis::kubeflow::Kubeflow* dialect, kube::Client* client,
                     EventRecorder* events, const ControllerOptions& options);

  ControlLoop& loop() override { return loop_; }

 private:
  // What this process has learnt about one schedule.
  struct Memory {
    std::string uid;
    // It counts until status names it, even if it is deleted meanwhile.
    std::optional<steps::ScheduledRun> last_started;
    steps::Cause last_told;
  };

  Task<absl::StatusOr<absl::Time>> Reconcile(std::string key);
  steps::ScheduleSnapshot Observe(const ResourceView& schedule, const apis::kubeflow::ScheduleSpec& spec,
                                  const Memory& memory) const;
  Task<absl::Status> Record(ResourcePtr schedule, steps::ScheduleDecision decision, Memory* memory);
  Task<absl::Status> Start(ResourcePtr schedule, apis::kubeflow::ScheduleSpec spec, absl::Time tick, Memory* memory);
  void OnRun(const kube::Object* before, const kube::Object* after);

  const apis::kubeflow::Kubeflow* const dialect_;
  EventRecorder* const events_;
  const spark::TemplateReader read_template_;
  kube::Store schedules_;
  kube::Store runs_;
  absl::node_hash_map<std::string, Memory> memories_;  // By key.
  ControlLoop loop_;
};

}  // namespace spark_operator::controllers
