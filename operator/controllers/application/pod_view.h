// A driver or executor pod as the cache holds it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "operator/apis/dialect.h"
#include "operator/kube/cache.h"
#include "steps/application/snapshot.h"

namespace spark_operator::controllers {

struct DriverView {
  steps::Driver observed;
  std::string application_key;
  std::string application_uid;     // Empty once it is orphaned.
  std::optional<int64_t> attempt;  // Unset on another operator's driver.
  std::string companions;          // The annotation.
  std::optional<steps::Demand> demand;
  apis::DriverFacts facts;
  bool watched = true;  // It has the label that the watch selects by.
};

// Only where the application owns its executors.
struct ExecutorView {
  std::string application_key;
  std::string application_uid;  // Empty if its driver alone owns it.
  steps::Executor observed;
  std::string wanted_memory_limit;  // Empty unless it still lacks that.
};

// Executors are many, so they keep only this much.
struct PodView : kube::Object {
  std::string run;  // Shared by a driver and its executors.
  std::string owning_pod_uid;
  bool ready = false;
  std::unique_ptr<const DriverView> driver;
  std::unique_ptr<const ExecutorView> executor;
  std::shared_ptr<const steps::FailedExecutor> failure;
  std::unique_ptr<const steps::StuckExecutor> stuck;
};
using PodPtr = std::shared_ptr<const PodView>;

// Keys for Cache::Find.
std::string DriversOfRun(std::string_view run);
std::string ReadyExecutorsOfRun(std::string_view run);

// Whichever application of that name owns them, or once did.
std::vector<PodPtr> DriversOf(const kube::Cache& pods, std::string_view application_key);

struct AttemptDrivers {
  PodPtr current;
  PodPtr stray;  // An earlier attempt's that is not done with.
};
AttemptDrivers SortDrivers(const std::vector<PodPtr>& drivers, std::string_view application_uid,
                           const steps::Status& status);

kube::ObjectPtr DecodePod(const apis::ApiNames& names, const Json& object, const kube::Object* previous);

}  // namespace spark_operator::controllers
