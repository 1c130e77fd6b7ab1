// The state of one reconcile. reconcile.cc builds its snapshots and decides, and pass_actions.cc makes its requests.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "operator/controllers/application/reconcile.h"

namespace spark_operator::controllers {

class Pass {
 public:
  Pass(ReconcileContext* context, std::string key) : context_(*context), key_(std::move(key)) {
    std::tie(ns_, name_) = kube::SplitKey(key_);
  }

  Task<absl::StatusOr<absl::Time>> Run();

 private:
  // Returns nothing if there is more to decide.
  Task<absl::StatusOr<std::optional<absl::Time>>> Round();
  // It fails an attempt whose driver has not been seen to end.
  bool GivesUpOnDriver(const steps::Status& next) const;
  Task<absl::StatusOr<bool>> Record(steps::Status status);
  Json Encode(const steps::Status& status, const Json& stored) const;
  // Decodes the cached application if it has changed. False if there is none to work on.
  bool Load();
  bool SpecMatters() const;
  // What the spec asks for in this attempt. Built at most once.
  const absl::StatusOr<spark::DriverObjects>& Objects();
  AttemptMemory& Memory();
  // Completes the snapshot from the pod cache and from memory.
  void Observe();
  bool IsLimited() const;
  // False if the queue cannot tell yet.
  bool AskQueue();

  // These make the requests.
  Task<absl::Status> SetFinalizer(bool present);
  Task<absl::Status> Perform(steps::Action action);
  Task<absl::Status> NoteSpec();
  Task<absl::Status> Launch();
  Task<absl::Status> DeletePodGroup();
  Task<absl::Status> ReadDriver();
  // The pod's own list if there is one. Otherwise whatever we or the spec know of.
  std::vector<Companion> Companions();
  Task<absl::Status> ChangePod(steps::Action::Kind kind, kube::ObjectPtr pod);
  // Another operator's status looks like ours under a schema that prunes, where adding to it is never tried.
  Task<absl::Status> CompleteForeignStatus();
  // Missing rights or a policy can block a request for good, and the owner should see why.
  Task<void> ExplainRefusal(absl::Status refusal);

  ReconcileContext& context_;
  const std::string key_;
  std::string ns_;
  std::string name_;
  ResourcePtr application_;
  std::unique_ptr<const apis::ApplicationSpec> spec_;
  Json stored_;  // Its status.
  std::string foreign_attempt_;
  std::optional<absl::StatusOr<spark::DriverObjects>> objects_;
  PodPtr driver_;
  bool has_read_driver_ = false;
  steps::Snapshot snapshot_;
};

}  // namespace spark_operator::controllers
