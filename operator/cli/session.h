// What the commands on jobs share: the cluster, the namespace, the APIs and the format that were asked for.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "operator/cli/arguments.h"
#include "operator/kube/client.h"
#include "operator/report/text.h"

namespace spark_operator::cli {

struct Session {
  const Arguments& arguments;
  kube::Transport* transport;
  kube::Client* client;
  std::string ns;  // Empty for all.
  std::span<const Api> apis;
};

// Connects by the flags, and runs `work` to its end.
absl::Status InSession(const Arguments& arguments, const std::function<Task<absl::Status>(Session*)>& work);

// By --api. Without it, both.
absl::StatusOr<std::span<const Api>> ChosenApis(const Arguments& arguments);
// Checks -o, which may be absent.
absl::Status CheckFormat(const Arguments& arguments, const std::vector<std::string>& formats);
// Checks that there is one operand.
absl::Status CheckOneName(const Arguments& arguments);

// As yaml, json or name.
absl::Status PrintJobs(std::span<const Job> jobs, std::string_view format, bool as_list);
// On standard error.
void Remark(std::string_view text);

}  // namespace spark_operator::cli
