#include "operator/kube/api_error.h"

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace spark_operator::kube {
namespace {

std::string Payload(const absl::Status& error, std::string_view key) {
  return std::string(error.GetPayload(key).value_or(absl::Cord()));
}

absl::Status WithCode(absl::Status error, int http_code, std::string_view reason) {
  error.SetPayload("code", absl::Cord(absl::StrCat(http_code)));
  error.SetPayload("reason", absl::Cord(reason));
  return error;
}

bool IsDenial(std::string_view message) {
  return (message.starts_with("admission webhook \"") && message.contains("\" denied the request")) ||
         (message.contains("ValidatingAdmissionPolicy '") && message.contains("' denied request"));
}

bool BreaksLimitRange(std::string_view message) {
  return message.contains(" usage per Container is ") || message.contains(" usage per Pod is ") ||
         message.contains(" usage per PersistentVolumeClaim is ") ||
         message.contains(" max limit to request ratio per ");
}

}  // namespace

absl::Status ApiError(int http_code, std::string_view body) {
  const Json status = ParseJson(body).value_or(Json());
  const std::string& message = Text(At(status, "message"));
  absl::Status error = absl::UnknownError(
      message.empty() ? absl::StrCat("HTTP ", http_code, ": ", absl::StripAsciiWhitespace(body.substr(0, 200)))
                      : message);
  // A policy may answer with any code, but its 409 is no conflict and its 422 says nothing of the object's validity.
  if (IsDenial(message)) return WithCode(std::move(error), 403, "Forbidden");
  error = WithCode(std::move(error), http_code, Text(At(status, "reason")));
  if (!Text(At(status, "details", "name")).empty()) error.SetPayload("names-an-object", absl::Cord());
  for (const Json& cause : Items(At(status, "details", "causes"))) {
    error.SetPayload("cause/" + Text(At(cause, "reason")), absl::Cord());
  }
  return error;
}

int HttpCode(const absl::Status& error) {
  int code = 0;
  return absl::SimpleAtoi(Payload(error, "code"), &code) ? code : 0;
}

std::string Reason(const absl::Status& error) { return Payload(error, "reason"); }

bool HasCause(const absl::Status& error, std::string_view cause) {
  return error.GetPayload(absl::StrCat("cause/", cause)).has_value();
}

bool IsMissing(const absl::Status& error) {
  // A server that is still starting answers NotFound for whole resource types, and then names no object.
  return Reason(error) == "NotFound" && error.GetPayload("names-an-object").has_value();
}

bool IsNotServed(const absl::Status& error) { return HttpCode(error) == 404 && !IsMissing(error); }

bool IsNameTaken(const absl::Status& error) { return Reason(error) == "AlreadyExists"; }

bool IsConflict(const absl::Status& error) { return Reason(error) == "Conflict"; }

bool IsVersionUnusable(const absl::Status& error) {
  return HttpCode(error) == 410 || Reason(error) == "Expired" || Reason(error) == "Gone" ||
         HasCause(error, "ResourceVersionTooLarge");
}

bool IsTransient(const absl::Status& error) {
  const int code = HttpCode(error);
  return (code == 0 || code == 401 || code == 408 || code == 429 || code >= 500) && !IsTooLarge(error);
}

bool IsTooLarge(const absl::Status& error) {
  // etcd's and gRPC's refusals come as a plain 500.
  return HttpCode(error) == 413 || (HttpCode(error) == 500 && (error.message().contains("request is too large") ||
                                                               error.message().contains("larger than max")));
}

bool IsQuotaShortage(const absl::Status& error) {
  // Quota errors have no reason of their own.
  return HttpCode(error) == 403 &&
         (error.message().contains("exceeded quota") || error.message().contains("status unknown for quota"));
}

absl::Status NotServed(const Resource& resource) {
  return WithCode(absl::NotFoundError(absl::StrCat("the cluster does not serve ", resource.api_version, " ",
                                                   resource.kind, "; is its CRD installed?")),
                  404, "");
}

absl::Status Undone(std::string_view message) {
  return WithCode(absl::FailedPreconditionError(message), 403, "Undone");
}

absl::Status Undone(const Resource& resource, std::string_view name, std::string_view what) {
  return Undone(absl::StrCat("the server did not keep ", what, " of ", resource.kind, " ", name,
                             "; a mutating webhook or policy undoes it"));
}

bool IsUndone(const absl::Status& error) { return Reason(error) == "Undone"; }

bool IsDenied(const absl::Status& error) { return IsDenial(error.message()); }

bool IsRefusal(const absl::Status& error) { return !error.ok() && !IsTransient(error) && !IsConflict(error); }

bool IsPermanent(const absl::Status& error) {
  const int code = HttpCode(error);
  if (code != 403) return code == 400 || code == 422 || IsTooLarge(error);
  if (IsDenied(error)) return false;
  return HasCause(error, "NamespaceTerminating") || error.message().contains("failed quota") ||
         error.message().contains("violates PodSecurity") || BreaksLimitRange(error.message());
}

}  // namespace spark_operator::kube
