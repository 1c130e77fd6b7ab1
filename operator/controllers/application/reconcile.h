// One reconcile of one application: build a snapshot, decide, record status, perform the request, and again until the
// steps wait. reconcile.cc has that loop, snapshot.cc builds the snapshots, and the files requests.cc
// perform the requests. kueue/workload.cc does both for Kueue, and policies/ for policies.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "operator/apis/native/policies.h"
#include "operator/controllers/application/context.h"
#include "steps/application/decision.h"

namespace spark_operator::controllers {

class ApplicationReconcile {
 public:
  // Returns when to run again. Only one may run for a key at a time.
  static Task<absl::StatusOr<absl::Time>> Run(ApplicationContext* context, std::string key);

 private:
  ApplicationReconcile(ApplicationContext* context, std::string key);

  // Returns nothing if there is more to decide.
  Task<absl::StatusOr<std::optional<absl::Time>>> Round();
  Task<absl::StatusOr<absl::Time>> Rounds();
  Task<absl::StatusOr<bool>> Record(steps::Status status);
  Task<absl::StatusOr<bool>> RecordWithUsage(steps::Status status, HistoryRecorder::Encoder encode);
  Json Encode(const steps::Status& status, const Json& stored) const;

  // Decodes the cached application if it has changed. False if there is none to work on.
  bool LoadApplication();
  // These complete the snapshot from the other caches, from memory and from the queue.
  void ObservePods();
  void ObserveMemory();
  void ObserveQueue();
  void ObserveKueue();
  Workloads::Subject WorkloadSubject();
  // The objects with what Kueue's admission adds.
  absl::StatusOr<spark::DriverObjects> AdmittedObjects();
  // Whether the spec has been edited in a part that the live driver does not follow.
  bool HasPendingEdit() const;
  // What the spec asks for in this attempt.
  absl::StatusOr<spark::DriverObjects>& Objects();
  // The same for their names alone, whatever has become of the policies since the launch.
  absl::StatusOr<spark::DriverObjects> ObjectsToFind();
  void AnnotatePolicies(spark::DriverObjects& objects);
  std::string DriverNameInSpec();  // Empty if the spec is invalid.
  PodPtr PodNamed(const std::string& name) const;
  AttemptMemory& Memory();

  Task<absl::Status> Perform(steps::request::AddFinalizer request);
  Task<absl::Status> Perform(steps::request::NotePolicies request);
  Task<absl::Status> PatchFinalizer(std::string policies_note, bool notes_admission);
  Task<absl::Status> Perform(steps::request::RemoveFinalizer request);
  Task<absl::Status> Perform(steps::request::DeleteApplication request);
  Task<absl::Status> Perform(steps::request::NoteAdoptedSpec request);
  Task<absl::Status> Perform(steps::request::CompleteStatus request);
  Task<absl::Status> Perform(steps::request::ReadSparkDefaults request);
  Task<absl::Status> Perform(steps::request::Launch request);
  Task<absl::Status> Perform(steps::request::FindDriver request);
  Task<absl::Status> Perform(steps::request::ConfirmDriver request);
  Task<absl::Status> Perform(steps::request::ReadDriverEvents request);
  Task<absl::Status> Perform(steps::request::DeleteCompanions request);
  Task<absl::Status> Perform(steps::request::DeletePodGroup request);
  Task<absl::Status> Perform(steps::request::HoldDriver request);
  Task<absl::Status> Perform(steps::request::ReleasePod request);
  Task<absl::Status> Perform(steps::request::DeletePod request);
  Task<absl::Status> Perform(steps::request::StopContainers request);
  Task<absl::Status> Perform(steps::request::CreateBudget request);
  Task<absl::Status> Perform(steps::request::WithdrawBudget request);
  Task<absl::Status> Perform(steps::request::DeleteBudget request);
  Task<absl::Status> Perform(steps::request::ResizeExecutors request);
  Task<absl::Status> Perform(steps::request::LiftGates request);
  Task<absl::Status> Perform(steps::request::ResumeRestored request);
  Task<absl::Status> Perform(steps::request::TakeBackPod request);
  Task<absl::Status> Perform(steps::request::TakeBackCompanions request);
  Task<absl::Status> Perform(steps::request::ReadNode request);
  Task<absl::Status> Perform(steps::request::CompletePod request);
  Task<absl::Status> Perform(steps::request::ReadDriverLog request);
  Task<absl::Status> Perform(steps::request::ReadExecutorLog request);
  Task<absl::Status> Perform(steps::request::LookForRefusal request);
  Task<absl::Status> Perform(steps::request::KeepLogs request);
  Task<absl::Status> Perform(steps::request::ReadHistory request);
  Task<absl::Status> Perform(steps::request::RecordRun request);
  Task<absl::Status> Perform(steps::kueue::Request request);
  LogReader::Query DriverLogQuery(int lines) const;
  // These two put a request's result into the snapshot or into memory.
  absl::Status NotePodChange(const PodPtr& pod, const absl::StatusOr<PodPtr>& result);
  absl::Status NoteBudgetChange(const absl::Status& result);
  // Those that memory knows of, and those that the driver lists or else the spec asks for.
  std::vector<Companion> Companions();

  ApplicationContext& context_;
  const std::string key_;
  const std::string ns_;
  ResourcePtr application_;
  std::unique_ptr<const apis::ApplicationSpec> spec_;
  apis::native::Policies policies_;
  Json inherited_;                // What `spec_` was decoded over.
  bool awaits_policies_ = false;  // The spec is to be judged, and they are still being listed.
  StoredStatus<steps::Status> stored_status_;
  std::string foreign_attempt_;
  std::optional<absl::StatusOr<spark::DriverObjects>> objects_;
  PodPtr driver_;
  FoundDriver unwatched_;                       // A driver that is not in the cache, as it was last read.
  std::vector<std::string> removed_executors_;  // Those that the snapshot has from memory.
  steps::Snapshot snapshot_;
};

}  // namespace spark_operator::controllers
