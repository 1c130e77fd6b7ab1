#include "operator/apis/native/limits.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "operator/apis/submit_request.h"
#include "operator/base/status.h"
#include "operator/spark/demand.h"

namespace spark_operator::apis::native {
namespace {

constexpr std::string_view kViolation = "policy-violation";
// Spark Streaming has a dynamic allocation of its own.
constexpr const char* kAllocations[] = {"spark.dynamicAllocation.", "spark.streaming.dynamicAllocation."};

absl::Status Violation(const Policy& policy, std::string_view rule, std::string_view field, std::string_view what,
                       std::string_view allowed) {
  absl::Status error = Invalid(field, ": ", what, ", but ", policy.title, " has limits.", rule, ": ", allowed);
  error.SetPayload(kViolation, absl::Cord());
  return error;
}

bool MatchesPattern(std::string_view text, std::string_view pattern) {
  const std::vector<std::string_view> parts = absl::StrSplit(pattern, '*');
  if (parts.size() == 1) return text == pattern;
  if (!absl::ConsumePrefix(&text, parts.front()) || !absl::ConsumeSuffix(&text, parts.back())) return false;
  for (size_t i = 1; i + 1 < parts.size(); ++i) {
    const size_t at = text.find(parts[i]);
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + parts[i].size());
  }
  return true;
}

bool RunsExecutors(const spark::Conf& conf) {
  return !conf.Get("spark.kubernetes.driver.master", conf.Get("spark.master")).starts_with("local");
}

// The most that a pod with these containers requests, or for memory may use.
double AmountOf(Json pod, const Json& container, const std::string& resource) {
  if (!pod["containers"].is_array()) pod["containers"] = Json::array();
  pod["containers"].push_back(container);
  Json whole;
  whole["containers"][0]["resources"] = At(pod, "resources");
  double most = 0;
  for (const Json* each : {&pod, &whole}) {
    spark::RoleDemand demand = spark::DemandOfPods(*each, 1);
    most = std::max({most, demand.requests[resource], resource == "memory" ? demand.limits[resource] : 0});
  }
  return most;
}

int64_t MebibytesIn(const Json& pod, const Json& container) {
  return spark::WholeUnits(AmountOf(pod, container, "memory") / (1 << 20));
}

Json Requesting(const char* resource, const std::string& amount) {
  Json container;
  container["resources"]["requests"][resource] = container["resources"]["limits"][resource] = amount;
  return container;
}

const std::optional<std::string>& MemoryLimitOf(const Policy& policy, std::string_view role) {
  return role == "driver" ? policy.limits.max_driver_memory : policy.limits.max_executor_memory;
}

// One policy's limits.
class LimitCheck {
 public:
  LimitCheck(const Policies& policies, const Policy& policy, const Job& job)
      : policies_(policies), policy_(policy), limits_(policy.limits), job_(job), conf_(job.conf) {}

  absl::Status Run() const {
    const std::optional<int64_t> priority = limits_.max_queue_priority;
    // One that names no priority gets a negative limit as its own.
    if (priority && job_.queue_priority != 0 && job_.queue_priority > *priority) {
      return Violation(policy_, "maxQueuePriority", "spec.queuePriority", absl::StrCat("is ", job_.queue_priority),
                       absl::StrCat(*priority));
    }
    RETURN_IF_ERROR(CheckImages("driver", job_.driver));
    RETURN_IF_ERROR(CheckMemory("driver", job_.driver));
    if (!RunsExecutors(conf_)) return absl::OkStatus();
    RETURN_IF_ERROR(CheckCounts());
    RETURN_IF_ERROR(CheckCores());
    RETURN_IF_ERROR(CheckMemory("executor", job_.executor));
    RETURN_IF_ERROR(CheckImages("executor", job_.executor));
    return CheckTemplateIsKnown();
  }

 private:
  absl::Status CheckCounts() const {
    if (!limits_.max_executors) return absl::OkStatus();
    constexpr const char* kInstances = "spark.executor.instances";
    std::vector<std::string> keys = {kInstances};
    for (const std::string prefix : kAllocations) {
      ASSIGN_OR_RETURN(const bool is_on, conf_.Flag(prefix + "enabled", false));
      if (is_on)
        keys.insert(keys.end(), {prefix + "minExecutors", prefix + "initialExecutors", prefix + "maxExecutors"});
    }
    std::vector<std::pair<std::string, int64_t>> counts;
    for (const std::string& key : keys) {
      // Spark's default without dynamic allocation is 2.
      ASSIGN_OR_RETURN(const int64_t count, conf_.Number(key, keys.size() == 1 ? 2 : 0, 0, INT64_MAX));
      counts.emplace_back(conf_.FieldOf(key), count);
    }
    counts.append_range(job_.executor_counts);
    for (const auto& [field, count] : counts) {
      if (count <= *limits_.max_executors) continue;
      return Violation(policy_, "maxExecutors", field, absl::StrCat("asks for ", count, " executors"),
                       absl::StrCat(*limits_.max_executors));
    }
    return absl::OkStatus();
  }

  absl::Status CheckCores() const {
    if (!limits_.max_executor_cores) return absl::OkStatus();
    constexpr const char* kCores = "spark.executor.cores";
    ASSIGN_OR_RETURN(const int64_t slots, conf_.Number(kCores, 1, 1, INT32_MAX));
    ASSIGN_OR_RETURN(const spark::Cores cores, spark::PodCores(conf_, "executor"));
    const Json own = Requesting("cpu", cores.request);
    const std::pair<std::string, double> amounts[] = {
        {conf_.FieldOf(kCores), static_cast<double>(slots)},
        {conf_.FieldOf("spark.kubernetes.executor.request.cores"), AmountOf(Json(), own, "cpu")},
        {FieldOfLargest(job_.executor, "cpu"), AmountOf(job_.executor.others, own, "cpu")}};
    for (const auto& [field, amount] : amounts) {
      if (spark::WholeUnits(amount * 1000) <= *limits_.max_executor_cores * 1000) continue;
      return Violation(policy_, "maxExecutorCores", field,
                       absl::StrCat("gives an executor ", spark::FormatAmount("cpu", amount), " cores"),
                       absl::StrCat(*limits_.max_executor_cores));
    }
    return absl::OkStatus();
  }

  absl::Status CheckMemory(const std::string& role, const JobPod& pod) const {
    const std::optional<std::string>& limit = MemoryLimitOf(policy_, role);
    if (!limit) return absl::OkStatus();
    const bool is_python = conf_.Get("spark.kubernetes.resource.type") == "python";
    ASSIGN_OR_RETURN(const int64_t by_properties,
                     spark::PodMebibytes(conf_, role, is_python ? spark::Language::kPython : spark::Language::kJvm,
                                         spark::ReleaseOf(job_.spark_version)));
    const int64_t own = std::max(by_properties, MebibytesIn(Json(), pod.container));
    const std::string& limit_field = Lookup(pod.part_fields, "");
    const std::pair<std::string, int64_t> amounts[] = {
        {conf_.FieldOf(LargestMemoryKey(role, by_properties)), by_properties},
        {limit_field.empty() ? pod.field : limit_field, own},
        {FieldOfLargest(pod, "memory"), MebibytesIn(pod.others, Requesting("memory", absl::StrCat(own, "Mi")))}};
    for (const auto& [field, amount] : amounts) {
      if (amount <= spark::MebibytesOf(*limit)) continue;
      const bool is_driver = role == "driver";
      return Violation(policy_, is_driver ? "maxDriverMemory" : "maxExecutorMemory", field,
                       absl::StrCat("gives ", is_driver ? "the driver" : "an executor", " pod ", amount,
                                    "Mi of memory, overhead included"),
                       *limit);
    }
    return absl::OkStatus();
  }

  // The property that makes up most of `total`.
  std::string LargestMemoryKey(const std::string& role, int64_t total) const {
    const std::string heap = "spark." + role + ".memory";
    std::string largest = heap;
    int64_t largest_share = conf_.Mebibytes(heap, 1024).value_or(0);
    for (const std::string& key :
         {heap + "Overhead", heap + "OverheadFactor", "spark.yarn." + role + ".memoryOverhead",
          "spark." + role + ".minMemoryOverhead", std::string(spark::kSharedOverheadFactor),
          std::string("spark.memory.offHeap.size"), std::string("spark.executor.pyspark.memory")}) {
      if (!conf_.Has(key)) continue;
      spark::Conf without = conf_;
      without.Erase(key);
      const int64_t share =
          total - spark::PodMebibytes(without, role, spark::Language::kPython, spark::Release::k40).value_or(total);
      if (share > largest_share) std::tie(largest, largest_share) = std::tie(key, share);
    }
    return largest;
  }

  std::string FieldOfLargest(const JobPod& pod, const std::string& resource) const {
    std::string field = pod.field;
    double most = 0;
    for (const char* list : {"containers", "initContainers"}) {
      for (const Json& container : Items(At(pod.others, list))) {
        const double amount = AmountOf(Json(), container, resource);
        if (amount > most) field = FieldOfContainer(pod, list, container);
        most = std::max(most, amount);
      }
    }
    return field;
  }

  std::string FieldOfContainer(const JobPod& pod, const char* list, const Json& container) const {
    const std::string& name = Text(At(container, "name"));
    if (!name.empty() && pod.part_fields.contains(name)) return Lookup(pod.part_fields, name);
    for (const PolicyPtr& each : policies_.all) {
      for (const auto& [field, given] : {std::pair("defaults.podTemplate", &each->defaults.pod_template),
                                         std::pair("defaults.driverTemplate", &each->defaults.driver_template),
                                         std::pair("defaults.executorTemplate", &each->defaults.executor_template)}) {
        const Json& same = FindItem(At(*given, "spec", list), "name", name);
        if (!same.is_null() && At(same, "image") == At(container, "image")) return each->Field(field);
      }
    }
    return pod.field;
  }

  absl::Status CheckImages(const std::string& role, const JobPod& pod) const {
    if (!limits_.images) return absl::OkStatus();
    const std::string own_key = "spark.kubernetes." + role + ".container.image";
    RETURN_IF_ERROR(
        CheckImage(conf_.FieldOf(conf_.Has(own_key) ? own_key : kImageProperty), At(pod.container, "image")));
    for (const char* list : {"containers", "initContainers", "ephemeralContainers"}) {
      for (const Json& container : Items(At(pod.others, list)))
        RETURN_IF_ERROR(CheckImage(FieldOfContainer(pod, list, container), At(container, "image")));
    }
    for (const Json& volume : Items(At(pod.others, "volumes")))
      RETURN_IF_ERROR(CheckImage(pod.field, At(volume, "image", "reference")));
    return absl::OkStatus();
  }

  absl::Status CheckImage(const std::string& field, const Json& value) const {
    const Policy& weakest = *policies_.all.back();
    if (value.is_null() || (weakest.is_stand_in && field.starts_with(weakest.Field("")))) return absl::OkStatus();
    const std::string image = value.is_string() ? Text(value) : Dump(value);
    const auto allows = [&](const std::string& pattern) { return MatchesPattern(image, pattern); };
    // Spark and the kubelet would expand a reference to a variable after this check.
    if (!image.contains('$') && std::ranges::any_of(*limits_.images, allows)) return absl::OkStatus();
    return Violation(policy_, "images", field, absl::StrCat("names the image \"", image.substr(0, 200), "\""),
                     absl::StrJoin(*limits_.images, ", "));
  }

  absl::Status CheckTemplateIsKnown() const {
    const char* rule = limits_.images                ? "images"
                       : limits_.max_executor_memory ? "maxExecutorMemory"
                       : limits_.max_executor_cores  ? "maxExecutorCores"
                                                     : nullptr;
    if (rule == nullptr || !job_.hides_executor_template) return absl::OkStatus();
    return Violation(policy_, rule, conf_.FieldOf("spark.kubernetes.executor.podTemplateFile"),
                     "names a template that only the driver can read", "put the template in the spec");
  }

  const Policies& policies_;
  const Policy& policy_;
  const LimitsSpec& limits_;
  const Job& job_;
  const spark::Conf& conf_;
};

}  // namespace

Job JobOf(const spark::DriverObjects& objects, std::string_view spark_version) {
  const RoleTemplate driver = {"driver", objects.pod, objects.container};
  Json executor = At(objects.executor_pod, "spec");
  Json own = std::move(executor["containers"].back());
  executor["containers"].erase(executor["containers"].size() - 1);
  const spark::Conf& conf = objects.conf;
  return {.conf = conf,
          .spark_version = spark_version,
          .driver = {driver.OtherParts(), driver.SparksContainer()},
          .executor = {std::move(executor), std::move(own)},
          .hides_executor_template =
              conf.Has("spark.kubernetes.executor.podTemplateFile") &&
              conf.Get("spark.kubernetes.driver.pod.excludedFeatureSteps").contains("PodTemplateConfigMapStep")};
}

absl::Status CheckLimits(const Policies& policies, const Job& job) {
  for (const PolicyPtr& policy : policies.ByAuthority()) RETURN_IF_ERROR(LimitCheck(policies, *policy, job).Run());
  return absl::OkStatus();
}

steps::Reason ReasonOf(const absl::Status& error) {
  return error.GetPayload(kViolation) ? steps::Reason::kPolicyViolation : steps::Reason::kInvalidSpec;
}

void FillInLimited(const Policies& policies, spark::Conf& conf) {
  const Policy* lowest = nullptr;
  for (const PolicyPtr& policy : policies.all) {
    if (policy->limits.max_executor_cores) conf.SetIfAbsent("spark.executor.cores", "1");
    if (policy->limits.max_executor_memory) conf.SetIfAbsent("spark.executor.memory", "1g");
    const std::optional<int64_t>& most = policy->limits.max_executors;
    if (most && (lowest == nullptr || most < lowest->limits.max_executors)) lowest = policy.get();
  }
  for (const std::string prefix : kAllocations) {
    if (lowest == nullptr || !conf.Flag(prefix + "enabled", false).value_or(false)) continue;
    conf.SetIfAbsent(prefix + "maxExecutors", absl::StrCat(*lowest->limits.max_executors),
                     lowest->Field("limits.maxExecutors"));
  }
}

MemoryRoom RoomForMemory(const Policies& policies, RoleTemplate pod, const spark::Conf& conf) {
  const std::string heap = "spark." + pod.role + ".memory";
  MemoryRoom room = {.is_enforced = conf.IsPinned(heap) || conf.IsPinned(heap + "Overhead")};
  for (const PolicyPtr& policy : policies.all) MergeTemplates(*policy, pod);
  for (const PolicyPtr& policy : policies.all) {
    const std::optional<std::string>& limit = MemoryLimitOf(*policy, pod.role);
    if (!limit) continue;
    const int64_t most = spark::MebibytesOf(*limit).value_or(0);
    const int64_t others = MebibytesIn(pod.OtherParts(), Requesting("memory", absl::StrCat(most, "Mi"))) - most;
    room.most = std::min(room.most.value_or(INT64_MAX), std::max<int64_t>(most - others, 1));
  }
  return room;
}

RetryPolicySpec RetryWithinLimits(const Policies& policies, RetryPolicySpec retry, RoleTemplate pod,
                                  const spark::Conf& conf) {
  if (!retry.out_of_memory) return retry;
  const MemoryRoom room = RoomForMemory(policies, std::move(pod), conf);
  if (room.most && room.most < spark::MebibytesOf(retry.out_of_memory->max_memory))
    retry.out_of_memory->max_memory = absl::StrCat(*room.most, "m");
  if (room.is_enforced) retry.out_of_memory.reset();
  return retry;
}

int64_t PriorityWithinLimits(const Policies& policies, int64_t priority) {
  for (const PolicyPtr& policy : policies.all)
    priority = std::min(priority, policy->limits.max_queue_priority.value_or(priority));
  return priority;
}

}  // namespace spark_operator::apis::native
