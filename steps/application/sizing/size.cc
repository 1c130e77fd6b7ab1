#include "steps/application/sizing/shrunken.h"
#include "steps/application/steps.h"
#include "steps/sizing/recommend.h"

namespace spark_operator::steps {
namespace {

// The history is read when the attempt joins its queue and again when it is admitted, but not while it waits there or
// for Kueue.
bool KeepsItsSize(const Snapshot& in) {
  const bool is_admitted = in.queue && in.queue->standing.kind == Standing::Kind::kAdmitted;
  return in.kueue.workload || (in.queue && !is_admitted && in.status.admission() == Admission::kWaiting);
}

// After a lack of memory the history would add to what the retry adds, so the size carries over from the last attempt.
bool FollowsLackOfMemory(const Retries& retries) {
  return retries.written_size_attempt || retries.raises != MemoryRaises();
}

Sizing CarriedOver(const Status& status, Sizing next) {
  if (!status.sizing || status.sizing->terms != next.terms) return next;
  next.applied = status.sizing->applied;
  if (!status.retries.written_size_attempt) return next;
  for (const auto role : {&Sizes::driver, &Sizes::executor}) {
    if ((next.applied.*role).IsBelow(next.terms.written.*role)) next.applied.*role = next.terms.written.*role;
  }
  return next;
}

Sizing FromHistory(const HistoryReading& reading, Sizing next) {
  if (reading.refusal) next.problem = Shortened("The history cannot be read: " + reading.refusal->cause.message);
  next.recommendation = Recommend(reading.history, next.terms.written, next.terms.bounds);
  if (!next.recommendation) return next;
  next.applied.driver = next.recommendation->sizes.driver;
  next.applied.executor = next.recommendation->sizes.executor;
  return next;
}

}  // namespace

StepResult SizeStep(const Snapshot& in) {
  if (!in.app.sizing || in.app.sizing->mode != SizingMode::kAuto || in.sizing_was_stored) return Proceed{};
  // The written sizes may be in there.
  if (!in.unread_defaults.empty()) return request::ReadSparkDefaults{in.unread_defaults};
  const Sizing as_written = {*in.app.sizing, in.status.attempt.id, in.app.sizing->written};
  const Sizing* stored = SizingOfAttempt(in.status);
  const bool is_stored = stored != nullptr && stored->terms == as_written.terms;
  Sizing wanted;
  if (FollowsLackOfMemory(in.status.retries)) {
    wanted = CarriedOver(in.status, as_written);
  } else if (!in.history_before_launch) {
    return KeepsItsSize(in) ? StepResult(Proceed{}) : request::ReadHistory{as_written.terms.key};
  } else if (in.history_before_launch->refusal && is_stored) {
    return Proceed{};
  } else {
    wanted = FromHistory(*in.history_before_launch, as_written);
  }
  // A launch at the written size needs no write, since its driver says as much.
  const Sizing& present = is_stored ? *stored : as_written;
  if (wanted.applied == present.applied && wanted.problem == present.problem) return Proceed{};
  return StoreSizing{std::move(wanted)};
}

}  // namespace spark_operator::steps
