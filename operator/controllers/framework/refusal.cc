#include "operator/controllers/framework/refusal.h"

#include <utility>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {
namespace {

using observers::Reason;

constexpr std::string_view kEventReasonPayload = "event-reason";

Reason ReasonOf(const absl::Status& error) {
  if (absl::IsAlreadyExists(error) || kube::IsNameTaken(error)) return Reason::kNameTaken;
  if (kube::IsQuotaShortage(error)) return Reason::kExceededQuota;
  if (kube::HasCause(error, "NamespaceTerminating")) return Reason::kNamespaceTerminating;
  if (absl::IsNotFound(error)) return Reason::kCrdNotInstalled;
  if (kube::HttpCode(error) == 0) return Reason::kApiServerUnreachable;
  return kube::Reason(error).empty() ? Reason::kApiServerError : Reason::Named(kube::Reason(error));
}

}  // namespace

steps::Refusal RefusalOf(const absl::Status& error) {
  const bool is_permanent = kube::IsPermanent(error);
  return {.cause = {ReasonOf(error), absl::StrCat(error.message(), is_permanent ? " (waiting will not help)" : "")},
          .permanent = is_permanent,
          .is_transient = kube::IsTransient(error) && !absl::IsAlreadyExists(error)};
}

void RefusalMemory::Note(const absl::Status& result, int64_t generation, absl::Time now) {
  if (std::exchange(generation_, generation) != generation) failures_ = 0;
  failures_ = result.ok() ? 0 : failures_ + 1;
  last_ = result.ok() ? std::nullopt : std::optional(RefusalOf(result));
  if (last_) last_->retry_at = now + steps::PauseAfter(failures_);
}

absl::Status NameTaken(std::string_view kind, std::string_view name) {
  return absl::AlreadyExistsError(
      absl::StrCat(kind, " ", name, " already exists and belongs to something else; waiting for it to go"));
}

absl::Status KeepsChanging(std::string_view what) {
  return kube::Undone(absl::StrCat("something keeps changing ", what));
}

absl::Status WithEventReason(absl::Status error, std::string_view reason) {
  error.SetPayload(kEventReasonPayload, absl::Cord(reason));
  return error;
}

std::optional<std::string> EventReasonOf(const absl::Status& error) {
  return error.GetPayload(kEventReasonPayload).transform([](const absl::Cord& reason) { return std::string(reason); });
}

bool IsLasting(const absl::Status& error, int failures) {
  constexpr int kFailuresOfAGlitch = 8;
  // An outage says nothing of this resource.
  return kube::IsRefusal(error) || (kube::HttpCode(error) != 0 && failures >= kFailuresOfAGlitch);
}

bool IsDefinite(const absl::Status& error) { return kube::HttpCode(error) / 100 == 4 || absl::IsAlreadyExists(error); }

}  // namespace spark_operator::controllers
