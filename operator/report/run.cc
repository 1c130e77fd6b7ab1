#include "operator/report/run.h"

#include <algorithm>
#include <ranges>

#include "absl/strings/str_cat.h"
#include "operator/apis/apache/application/apache.h"
#include "operator/apis/kubeflow/application/kubeflow.h"
#include "operator/pods/annotations.h"

namespace spark_operator::cli {
namespace {

using steps::Phase;

std::vector<Moment> FromHistory(const steps::Status& status) {
  std::vector<steps::Entry> entries = status.previous_history;
  entries.append_range(status.history);
  std::vector<Moment> moments;
  int64_t attempt = status.attempt.id + 1;
  for (const steps::Entry& entry : std::views::reverse(entries)) {
    moments.push_back({entry.at, attempt, std::string(steps::NameOf(entry.state)), entry.cause, entry.key});
    if (entry.state == steps::State::kScheduledToRestart) --attempt;
  }
  std::ranges::reverse(moments);
  return moments;
}

steps::Cause CauseIn(const Json& json) { return {Text(At(json, "reason")), Text(At(json, "message"))}; }

// Empty if there was none, or it did not fail.
steps::Cause PreviousFailure(const Job& job) {
  const std::vector<Json>& attempts = Items(At(job.object, "status", "previousAttempts"));
  if (!attempts.empty())
    return Text(At(attempts.back(), "state")).contains("FAIL") ? CauseIn(attempts.back()) : steps::Cause();
  const steps::Entry* ending = steps::PreviousEnding(job.status);
  return ending != nullptr && steps::IsFailure(ending->state) ? ending->cause : steps::Cause();
}

std::vector<Moment> FromFields(const Job& job) {
  const Json& stored = At(job.object, "status");
  const steps::Cause launch = {"", "Created the driver pod."};
  const int64_t attempt = job.status.attempt.id + 1;
  std::vector<Moment> moments;
  for (const Json& earlier : Items(At(stored, "previousAttempts"))) {
    const int64_t number = Integer(At(earlier, "number")).value_or(0);
    const std::string& state = Text(At(earlier, "state"));
    if (state != "SUBMISSION_FAILED")
      moments.push_back({Timestamp(At(earlier, "submissionTime")), number, "SUBMITTED", launch});
    moments.push_back({Timestamp(At(earlier, "terminationTime")), number, state, CauseIn(earlier)});
  }
  if (!Text(At(stored, "driverInfo", "podName")).empty()) {
    moments.push_back({job.status.tally.last_submission, attempt, "SUBMITTED", launch});
    if (job.State() == "SUBMITTED") return moments;
  }
  const steps::Entry* ending = steps::CurrentEnding(job.status);
  moments.push_back({Timestamp(At(stored, "terminationTime")), attempt, job.State(),
                     ending != nullptr ? ending->cause : job.Diagnosis()});
  for (const Json& condition : Items(At(stored, "conditions"))) {
    if (!moments.back().at && At(condition, "status") == "True")
      moments.back().at = Timestamp(At(condition, "lastTransitionTime"));
  }
  return moments;
}

}  // namespace

kube::Resource Api::resource() const { return controllers::ResourceOf(dialect->names()); }

std::span<const Api> Apis() {
  static const apis::Apache apache("");
  static const apis::kubeflow::Kubeflow kubeflow({});
  static const Api both[] = {{"apache", &apache}, {"kubeflow", &kubeflow}};
  return both;
}

const Api& KubeflowApi() { return Apis().back(); }

Job::Job(const Api& api, Json object)
    : api(&api),
      object(std::move(object)),
      meta(kube::ReadMeta(this->object)),
      status(api.dialect->DecodeStatus(At(this->object, "status"))) {}

std::string Job::FullName() const {
  const std::string_view version = api->resource().api_version;
  return absl::StrCat("sparkapplication.", version.substr(0, version.find('/')), "/", meta.name);
}

std::string Job::State() const {
  const std::string_view state = api->dialect->GlanceAt(At(object, "status")).state;
  return std::string(state.empty() ? "New" : state);
}

bool Job::HasEnded() const { return status.phase() == Phase::kTerminated; }

bool Job::HasSucceeded() const { return Outcome() == "Succeeded"; }

std::string Job::Outcome() const {
  if (!HasEnded()) return "";
  const steps::Entry* ending = steps::CurrentEnding(status);
  return ending != nullptr ? std::string(steps::NameOf(ending->state)) : "Deleted";
}

steps::Cause Job::Diagnosis() const {
  const steps::Entry* ending = steps::CurrentEnding(status);
  if (ending != nullptr) return steps::IsFailure(ending->state) ? ending->cause : steps::Cause();
  if (status.waiting) return status.waiting->cause;
  // Apache's own CRD has no conditions, and there the state's message says what is in the way.
  const bool may_wait = !status.history.empty() && status.current().state <= steps::State::kDriverStarted;
  if (may_wait && !At(object, "status").contains("conditions")) return {"", status.current().cause.message};
  const steps::Cause earlier = PreviousFailure(*this);
  if (HasEnded() || earlier.message.empty()) return {};
  return {earlier.reason, "The last attempt failed. " + earlier.message};
}

std::vector<Moment> Job::Timeline() const {
  if (status.history.empty()) return {};
  std::vector<Moment> moments = api == &KubeflowApi() ? FromFields(*this) : FromHistory(status);
  if (status.waiting && !moments.back().cause.message.starts_with(status.waiting->cause.message)) {
    const Moment& last = moments.back();
    moments.push_back({status.waiting->since, last.attempt, last.state, status.waiting->cause, last.key});
  }
  return moments;
}

std::string InWords(const steps::Cause& cause) {
  return absl::StrCat(cause.reason, cause.reason.empty() || cause.message.empty() ? "" : ": ", cause.message);
}

}  // namespace spark_operator::cli
