// The API server's refusals as absl::Status, with the Kubernetes reason and causes kept.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "operator/kube/object.h"

namespace spark_operator::kube {

// From a reply's code and body, which need not be a Status object: proxies send HTML.
absl::Status ApiError(int http_code, std::string_view body);

// 0 if the server did not answer.
int HttpCode(const absl::Status& error);
std::string Reason(const absl::Status& error);
bool HasCause(const absl::Status& error, std::string_view cause);

// The server itself says that the object is not there. A bare 404 from a proxy proves nothing.
bool IsMissing(const absl::Status& error);
// A 404 that names no object: the kind's CRD is not installed, or the server is still starting.
bool IsNotServed(const absl::Status& error);
absl::Status NotServed(const Resource& resource);
bool IsNameTaken(const absl::Status& error);
bool IsConflict(const absl::Status& error);
// The server no longer has, or does not yet have, that resourceVersion or continue token.
bool IsVersionUnusable(const absl::Status& error);
// The same request may well succeed in a moment.
bool IsTransient(const absl::Status& error);
bool IsTooLarge(const absl::Status& error);
bool IsQuotaShortage(const absl::Status& error);
// An admission webhook or policy said no. Whatever code it chose, HttpCode is 403.
bool IsDenied(const absl::Status& error);
// The server accepted a write, but `what` is not in the result. This counts as a 403 too.
absl::Status Undone(const Resource& resource, std::string_view name, std::string_view what);
absl::Status Undone(std::string_view message);
bool IsUndone(const absl::Status& error);
// The server has decided against the request, and is likely to do so again.
bool IsRefusal(const absl::Status& error);
// Sending the same object again cannot succeed, unless the cluster's own rules change.
bool IsPermanent(const absl::Status& error);

}  // namespace spark_operator::kube
