#include "operator/controllers/application/context.h"

#include "operator/controllers/policy/policy_catalog.h"
#include "operator/pods/pod_reader.h"
#include "steps/application/sizing/shrunken.h"

namespace spark_operator::controllers {

ApplicationContext::ApplicationContext(const Executor& executor, const apis::Dialect* dialect, kube::Client* client,
                                       const ApplicationOptions& options)
    : dialect(dialect),
      client(client),
      options(options),
      applications(client, kube::ResourceOf(dialect->names()),
                   {.summarize = std::bind_front(&apis::Dialect::Summarize, dialect),
                    .task_try = std::bind_front(&apis::Dialect::TaskTryIn, dialect),
                    .keeps_labels = dialect->names().labels == apis::ResourceLabels::kCopiedToPods ||
                                    options.common.policies != nullptr,
                    .finalizer = dialect->names().finalizer,
                    .clock = options.common.clock,
                    .unsummarized = dialect->UnsummarizedFields()},
                   options.common.selector),
      pods(
          client, kube::kPods,
          [this](const Json& pod, const PodView* previous) {
            return DecodePod(this->dialect->names(), pod, previous, Now());
          },
          LabelSelector::Parse(dialect->names().operator_label.first + "=" + dialect->names().operator_label.second)
              .value(),
          pods::UnreadPodFields()),
      recorder(std::bind_front(&apis::Dialect::DecodeStatus, dialect), &applications),
      launcher(&dialect->names(), client, &pods, options.common.clock),
      budgets(&dialect->names(), client),
      logs(client),
      histories(client),
      workloads(executor, client, &dialect->names(), options.common, [this](const std::string& key) {
        if (applications.Get(key)) loop->Add(key, kube::Lane::kUrgent);
      }) {}

steps::QueueTerms ApplicationContext::QueueTermsIn(std::string_view ns) const {
  return options.queue != nullptr ? options.queue->rules().In(ns) : steps::QueueTerms();
}

void ApplicationContext::InvalidateQueueEntry(const std::string& key) const {
  if (options.queue != nullptr) options.queue->Invalidate(queue_source, key);
}

void ApplicationContext::NoteRefusal(const std::string& key, bool is_refused) {
  const auto memory = memories.find(key);
  if (memory != memories.end() && std::exchange(memory->second.is_refused, is_refused) != is_refused)
    InvalidateQueueEntry(key);
}

absl::StatusOr<spark::DriverObjects> ApplicationContext::BuildAttempt(const ResourceView& application,
                                                                      const apis::ApplicationSpec& spec,
                                                                      const steps::Status& status,
                                                                      const AttemptMemory* memory,
                                                                      Json placement) const {
  apis::AttemptIdentity who = application.Identity();
  who.raises = status.retries.raises;
  who.sizing = status.sizing;
  who.placement = std::move(placement);
  who.gates_executors = QueueTermsIn(application.meta.ns).counts_all_executors;
  if (HasDefaults(application, memory)) who.defaults = memory->defaults;
  return BuildAs(apis::native::WithPolicies(std::move(who), PoliciesFor(options.common, application)), spec);
}

absl::StatusOr<spark::DriverObjects> ApplicationContext::BuildAs(const apis::AttemptIdentity& who,
                                                                 const apis::ApplicationSpec& spec) const {
  try {
    return spec.Build(who, options.common.read_template);
  } catch (const Json::exception& error) {
    // A spec that trips a bug in a builder must fail alone, and not end the process.
    return absl::InternalError(absl::StrCat("spec: the operator failed on it with JSON error ", error.id));
  }
}

std::string SizingVersion(const steps::Status& status) {
  const steps::Sizing* sizing = steps::SizingOfAttempt(status);
  if (sizing == nullptr) return "";
  const auto& [driver, executor, count, cores] = sizing->applied;
  return absl::StrCat("sized-", driver.heap, "-", driver.overhead, "-", executor.heap, "-", executor.overhead);
}

bool HasDefaults(const ResourceView& application, const AttemptMemory* memory) {
  return memory != nullptr && memory->application_uid == application.meta.uid &&
         memory->attempt == application.summary.attempt && memory->defaults_generation == application.meta.generation;
}

}  // namespace spark_operator::controllers
