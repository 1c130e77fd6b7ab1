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
                     const ControllerOptions& options);

  ControlLoop& loop() override { return loop_; }
  std::vector<metrics::Gauge> Gauges() const override;

 private:
  struct RunView : kube::Object {
    std::string schedule_key;  // Empty if no schedule owns it, or is to take it back.
    steps::ScheduledRun run;
  };
  // What this process has learnt about one schedule.
  struct Memory {
    std::string uid;
    std::optional<steps::ScheduledRun> last_started;
    std::optional<steps::Event> last_event;  // It is not recorded twice in a row.
    // These two are for the metrics.
    std::optional<steps::FinishedRun> last_finished;
    std::optional<absl::Time> due;  // Unset while it is suspended.
  };

  static std::shared_ptr<const RunView> DecodeRun(const Json& object, const RunView* previous);

  Task<absl::StatusOr<absl::Time>> Reconcile(std::string key);
  steps::ScheduleSnapshot Observe(const ResourceView& schedule, const apis::kubeflow::ScheduleSpec& spec,
                                  const Memory& memory) const;
  Task<absl::Status> Record(ResourcePtr schedule, steps::ScheduleDecision decision, Memory* memory);
  Task<absl::Status> Start(ResourcePtr schedule, Json run, absl::Time tick, Memory* memory);
  Task<absl::Status> Delete(std::string run_key);
  Task<absl::Status> TakeBack(ResourcePtr schedule, std::string name);
  void OnRun(const RunView* before, const RunView* after);

  const apis::kubeflow::Kubeflow* const dialect_;
  const ControllerOptions options_;
  ResourceStore schedules_;
  kube::Store<RunView> runs_;
  StatusRecorder<steps::ScheduleStatus> recorder_;
  absl::node_hash_map<std::string, Memory> memories_;  // By key.
  ControlLoop loop_;
};

}  // namespace spark_operator::controllers
