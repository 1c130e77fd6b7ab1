// What the steps can ask of the API server. The controller has one function for each, or it does not compile.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "steps/kueue/kueue.h"
#include "steps/sizing/history.h"

namespace spark_operator::steps {
namespace request {

// On the application.
struct AddFinalizer {
  bool notes_admission = false;  // By the queue, which spares a write of status.
};
struct RemoveFinalizer {};
// Records what the attempt keeps of its policies. The same write adds the finalizer.
struct NotePolicies {
  bool notes_admission = false;
};
struct DeleteApplication {};
// Stores the digest that later edits of an adopted attempt are compared with.
struct NoteAdoptedSpec {
  std::string digest;
};
// Adds our fields to a status that another operator wrote.
struct CompleteStatus {};
// Notes that a restored application no longer waits to be started.
struct ResumeRestored {};

// These give objects that came back from a backup their owner again. An executor is then deleted, since it cannot
// rejoin its driver. A driver is marked as `attempt`'s.
struct TakeBackPod {
  std::string name;
  int64_t attempt = 0;
};
struct TakeBackCompanions {};

// Reads spark-defaults.conf, which the objects of the launch depend on.
struct ReadSparkDefaults {
  std::string config_map;
};
// These two put a key's sizing history into the snapshot, or why that failed.
struct ReadHistory {
  std::string key;
};
struct RecordRun {
  SizingTerms terms;
  PastRun run;
};
// Creates the companions (ConfigMaps, Service, claims), and the driver pod last.
struct Launch {};
// Looks for a driver that the cache lacks.
struct FindDriver {};
// Reads the driver that the cache has, in case the watch is behind.
struct ConfirmDriver {};
struct ReadDriverEvents {};
// These three put what they read into the snapshot. A log that cannot be read in time counts as empty.
struct ReadDriverLog {};
struct ReadExecutorLog {
  int64_t id = 0;
  std::string pod;
  std::string container;
};
struct LookForRefusal {};
// Stores the logs that were read. A failure holds nothing up.
struct KeepLogs {};
struct ReadNode {
  std::string name;
};
// Also the executors, where the application owns them.
struct DeleteCompanions {};
struct DeletePodGroup {};

// Puts our finalizer on the driver.
struct HoldDriver {};
// Takes our finalizer off.
struct ReleasePod {
  std::string name;
};
struct DeletePod {
  std::string name;
  bool force = false;
};
// Ends the driver's containers, but keeps the pod and its logs.
struct StopContainers {};
// The same by setting its phase to Succeeded, which StopContainers would turn into Failed.
struct CompletePod {};

// A failure of these two goes into the snapshot, and holds nothing up.
struct CreateBudget {};
struct WithdrawBudget {
  std::string name;
};
// This one must succeed before anything else happens.
struct DeleteBudget {
  std::string name;
};

// Takes our scheduling gate off executors. If they take room in a queue, each is first marked as having been given it,
// so that the next process counts one whose request is still under way.
struct LiftGates {
  struct Pod {
    std::string name;
    std::string uid;
  };
  std::vector<Pod> pods;
  bool take_room = false;
};

// Raises memory limits in place.
struct ResizeExecutors {
  struct Pod {
    std::string name;
    std::string memory_limit;
  };
  std::vector<Pod> pods;
};

}  // namespace request

using Request =
    std::variant<request::AddFinalizer, request::RemoveFinalizer, request::DeleteApplication, request::NoteAdoptedSpec,
                 request::NotePolicies, request::CompleteStatus, request::ReadSparkDefaults, request::Launch,
                 request::FindDriver, request::ConfirmDriver, request::ReadDriverEvents, request::DeleteCompanions,
                 request::DeletePodGroup, request::HoldDriver, request::ReleasePod, request::DeletePod,
                 request::StopContainers, request::CreateBudget, request::WithdrawBudget, request::DeleteBudget,
                 request::ResizeExecutors, request::ResumeRestored, request::TakeBackPod, request::TakeBackCompanions,
                 request::ReadNode, request::CompletePod, request::ReadDriverLog, request::ReadExecutorLog,
                 request::LookForRefusal, request::KeepLogs, request::LiftGates, request::ReadHistory,
                 request::RecordRun, kueue::Request>;

}  // namespace spark_operator::steps
