#include "operator/controllers/framework/refusal.h"

#include "absl/strings/str_cat.h"
#include "operator/kube/api_error.h"

namespace spark_operator::controllers {
namespace {

using observers::Reason;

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
  return {{ReasonOf(error), std::string(error.message())}, kube::IsPermanent(error)};
}

absl::Status NameTaken(std::string_view kind, std::string_view name) {
  return absl::AlreadyExistsError(
      absl::StrCat(kind, " ", name, " already exists and belongs to something else; waiting for it to go"));
}

bool IsDefinite(const absl::Status& error) { return kube::HttpCode(error) / 100 == 4 || absl::IsAlreadyExists(error); }

}  // namespace spark_operator::controllers
