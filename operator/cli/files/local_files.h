// Sends a job's files from this machine along with it, in a ConfigMap.
#pragma once

#include <string>
#include <string_view>

#include "operator/apis/submit_request.h"

namespace spark_operator::cli {

// A path or a file: address, as opposed to local:// or a remote one.
bool IsLocalPath(std::string_view address);

// Reads the local files that `request` names, and points it at where the driver will have them. Returns their contents
// by name, which together fit into a ConfigMap.
absl::StatusOr<StringMap> TakeLocalFiles(apis::SubmitRequest& request);

Json FilesConfigMap(std::string_view name, const StringMap& files);

}  // namespace spark_operator::cli
