// Sends a job's files from this machine along with it, in a ConfigMap.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "operator/apis/submit_request.h"

namespace spark_operator::cli {

// A path or a file: address, as opposed to local:// or a remote one.
bool IsLocalPath(std::string_view address);

// The path in such an address.
std::string LocalPathOf(std::string_view address);

// Whether a ConfigMap can have a file of this name.
bool IsFileKey(std::string_view name);
bool IsUtf8(const std::string& content);

// Reads the local files that `request` names, and points it at where the driver will have them. Returns their contents
// and those of `others` by name, which together fit into a ConfigMap.
absl::StatusOr<StringMap> TakeLocalFiles(apis::SubmitRequest& request, const StringMap& others,
                                         std::vector<std::string>& warnings);

Json FilesConfigMap(std::string_view name, const StringMap& files);

}  // namespace spark_operator::cli
