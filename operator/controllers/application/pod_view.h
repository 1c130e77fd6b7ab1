// A driver or executor pod as the cache holds it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "operator/apis/dialect.h"
#include "operator/kube/store.h"
#include "operator/pods/gate.h"
#include "steps/application/snapshot.h"
#include "steps/usage/lifetime.h"

namespace spark_operator::controllers {

struct DriverView {
  steps::Driver observed;
  std::string application_key;
  std::optional<int64_t> attempt;  // Unset on another operator's driver.
  std::string companions;          // kCompanionsAnnotation.
  int64_t wanted_executors = 0;    // kExecutorsAnnotation.
  int64_t generation = 0;          // Of the spec that it was built from.
  std::string launched_spec;       // kLaunchedSpecAnnotation.
  std::string policies_note;       // kPoliciesAnnotation.
  apis::DriverFacts facts;
  bool watched = true;  // It has the label that the watch selects by.
};

// Executors are many, so they keep only this much.
struct ExecutorView {
  struct Failure {
    steps::FailedExecutor counted;
    std::string summary;
  };

  int64_t id = 0;
  std::string driver_uid;       // Empty if no pod owns it.
  std::string application_key;  // Set only where the application owns its executors.
  observers::ExecutorState state = observers::ExecutorState::kPending;
  bool ready = false;
  bool takes_up_room = true;  // Its phase is not final.
  std::shared_ptr<const Failure> failure;
  std::shared_ptr<const steps::StuckExecutor> stuck;
  std::shared_ptr<const pods::Gate> gate;  // Null unless it has the queue's.
  std::string wanted_memory_limit;         // Empty unless its limit is lower.

  steps::Executor Listed() const { return {state, failure ? failure->summary : ""}; }
};

// `owner_uid` is the application's, and empty once the pod is orphaned. At most one of the two parts is set.
struct PodView : kube::Object {
  std::string run;  // NAMESPACE/APPLICATION/RUN from the labels, which a driver and its executors share.
  absl::Time created;
  steps::Demand requests;
  steps::Lifetime lifetime;
  bool was_restored = false;
  std::unique_ptr<const DriverView> driver;
  std::unique_ptr<const ExecutorView> executor;
};
using PodPtr = std::shared_ptr<const PodView>;
using PodStore = kube::Store<PodView>;

PodPtr DecodePod(const apis::ApiNames& names, const Json& object, const PodView* previous, absl::Time now);

// The indexes of the pod cache. By application means whichever application of that name owns them, or once did.
std::vector<PodPtr> DriversOf(const PodStore& pods, std::string_view application_key);
std::vector<PodPtr> ExecutorsOf(const PodStore& pods, std::string_view application_key);
std::vector<PodPtr> DriversOfRun(const PodStore& pods, std::string_view run);
std::vector<PodPtr> ExecutorsOfRun(const PodStore& pods, std::string_view run);
// These two go by the key that ResourceStore::GetByLabel takes: the executors of all attempts, and the pods that came
// back from a backup and have no owner yet.
std::vector<PodPtr> AllExecutorsOf(const PodStore& pods, std::string_view label_key);
std::vector<PodPtr> RestoredPodsOf(const PodStore& pods, std::string_view label_key);
std::string LabelKeyOf(const PodView& pod);
std::string LabelKeyOf(const kube::ObjectMeta& application);
// A Connect server's executors have none.
bool HasApplicationLabel(const PodView& pod);

// In Spark's executor container, and in no other.
bool IsSparksExecutor(const Json& container);

}  // namespace spark_operator::controllers
