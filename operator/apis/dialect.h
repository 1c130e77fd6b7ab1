// One API's way of writing down an application. The steps and the controller are the same for all.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "operator/base/json_parser.h"
#include "operator/spark/driver.h"
#include "steps/application/application.h"
#include "steps/status.h"

namespace spark_operator::apis {

namespace native {
struct Policies;
}

// Executors that the application owns as well outlive their driver, so we delete them.
enum class ExecutorOwner { kDriver, kApplication };
enum class ResourceLabels { kIgnored, kCopiedToPods };
// Where the API's own operator makes PodDisruptionBudgets too, ours select pods as its do, and we take over those that
// it made.
enum class BudgetConvention { kOurs, kUpstreams };

// What a kind and its objects are called, and how those objects are labelled and owned.
struct ApiNames {
  std::string_view api_version;
  std::string_view kind;
  std::string_view plural;
  std::string_view finalizer;
  std::pair<std::string, std::string> operator_label;  // On every pod of ours, as key and value.
  std::string_view application_label;
  std::string_view run_label = "spark-app-selector";  // Shared by a driver and its executors.
  ExecutorOwner executor_owner = ExecutorOwner::kDriver;
  ResourceLabels labels = ResourceLabels::kIgnored;
  BudgetConvention budget_convention = BudgetConvention::kOurs;
  bool makes_workloads = false;      // For Kueue. Otherwise Kueue makes them itself, and works spec.suspend.
  bool stores_driver_status = true;  // Its history has room for the status of the driver's pod.
  std::string_view log_kind;         // If the kind alone would be ambiguous in logs and metrics.

  std::string_view DistinctKind() const { return log_kind.empty() ? kind : log_kind; }
};

// Annotations by which a dialect's pods tell the controller about themselves.
inline constexpr const char* kSpecAnnotation = "spark.operator/spec";
inline constexpr const char* kUiAnnotation = "spark.operator/ui";
inline constexpr const char* kMemoryLimitAnnotation = "spark.operator/memory-limit";

// On a scheduled run: the time that it is for, and that time's date in the schedule's zone.
inline constexpr const char* kScheduledTimeAnnotation = "spark.operator/scheduled-time";
inline constexpr const char* kScheduledDateAnnotation = "spark.operator/scheduled-date";

struct AttemptIdentity {
  std::string ns;
  std::string name;
  std::string uid;
  int64_t attempt = 0;
  StringMap labels;
  // The spark-defaults.conf in the ConfigMap that DefaultsConfigMap names, or why there is none.
  absl::StatusOr<std::string> defaults = std::string();
  steps::MemoryRaises raises;
  std::optional<steps::Sizing> sizing;  // From status. It counts only if it was chosen for this attempt and this spec.
  std::string scheduled_time;           // These two are empty unless it is a scheduled run.
  std::string scheduled_date;
  Json placement;                // By role, what Kueue's admission adds to the pods.
  bool gates_executors = false;  // The queue counts all of them.
  // Those that select the resource, or null, and their defaults for fields of its spec. native::WithPolicies sets both.
  std::shared_ptr<const native::Policies> policies;
  Json inherited;

  // A default that does nothing for an application with no retries deserves no warning.
  bool InheritsMemoryRaises() const { return At(inherited, "retryPolicy").contains("outOfMemory"); }
  // For the driver.
  StringMap Variables() const {
    if (scheduled_time.empty()) return {};
    return {{"SPARK_SCHEDULED_TIME", scheduled_time}, {"SPARK_SCHEDULED_DATE", scheduled_date}};
  }
};

// Of a manifest that need not be in a cluster.
AttemptIdentity IdentityOf(const Json& metadata);

// What a driver pod says of itself.
struct DriverFacts {
  std::string name;
  std::string run;
  std::string app_id;
  std::string ui;  // kUiAnnotation.
  std::string ui_address;
};

// What an encoder may need beside steps::Status.
struct StatusContext {
  int64_t generation = 0;
  std::string uid;
  absl::Time now;
  std::optional<DriverFacts> driver;
  bool has_pending_edit = false;  // The live driver was launched with another LaunchDigest.
};

// What is known without decoding a whole status.
struct StatusSummary {
  std::string_view state;  // One of a fixed set, or empty.
  int64_t attempt = 0;
  steps::Phase phase = steps::Phase::kInitializing;
};

// An application's decoded spec. It may refer to its Dialect, which outlives it.
class ApplicationSpec {
 public:
  virtual ~ApplicationSpec() = default;

  virtual const steps::Application& policy() const = 0;
  // The name of a ConfigMap that is to be read before a launch, or the empty string.
  virtual std::string DefaultsConfigMap() const = 0;
  // Errors name the field. kInvalidArgument ends the attempt as SchedulingFailure, and any other code as Failed.
  virtual absl::StatusOr<spark::DriverObjects> Build(const AttemptIdentity& who,
                                                     const spark::TemplateReader& read_template) const = 0;
};

// No I/O, and any JSON is safe to pass.
class Dialect {
 public:
  virtual ~Dialect() = default;

  virtual const ApiNames& names() const = 0;

  // Never fails: what is wrong with a spec is reported by Build. The result keeps no reference to `spec`.
  std::unique_ptr<const ApplicationSpec> DecodeSpec(const Json& spec) const { return DecodeSpecOver(spec, Json()); }
  // The same with policies' defaults for the shared fields and for timeToLiveSeconds. They count in no digest.
  virtual std::unique_ptr<const ApplicationSpec> DecodeSpecOver(const Json& spec, const Json& inherited) const = 0;

  virtual StatusSummary Summarize(const Json& stored) const = 0;
  // The bulky parts of a status, which Summarize does not read.
  virtual JsonFields UnsummarizedFields() const = 0;
  virtual steps::Status DecodeStatus(const Json& stored) const = 0;
  // Null if there is nothing to write: `stored` already says all of it that its schema can hold.
  virtual Json EncodeStatus(const steps::Application& app, const steps::Status& status, const StatusContext& context,
                            const Json& stored) const = 0;
  // The policy's `task_try`, from a spec's JSON text. It is asked of every version, so it must be quick where there is
  // none.
  virtual std::optional<steps::TaskTry> TaskTryIn(std::string_view /*spec*/) const { return std::nullopt; }
  // From a spec's JSON text, a digest of the part whose edits wait for the next attempt. Empty if an edit reruns.
  virtual std::string LaunchDigest(std::string_view /*spec*/) const { return ""; }
  // What names the attempt in a status that another operator wrote.
  virtual std::string ForeignAttemptOf(const Json& /*stored*/) const { return ""; }
};

}  // namespace spark_operator::apis
