// wait: follows applications to their end. Unlike `kubectl wait`, it also ends when one fails.

#include "operator/async/host.h"
#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/flags.h"
#include "operator/cli/follow.h"

namespace spark_operator::cli {
namespace {

Task<absl::Status> WaitForAll(Session* session, absl::Duration timeout) {
  CO_ASSIGN_OR_RETURN(std::vector<SparkResource> applications, co_await FindNamedApplications(session));
  co_return co_await AwaitOutcomes(session, &applications, SteadyNow() + timeout);
}

absl::Status Wait(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckNames(arguments));
  RETURN_IF_ERROR(arguments.CheckSwitches({"--logs"}));
  absl::Duration timeout = absl::InfiniteDuration();
  if (arguments.Has("--timeout") &&
      (!absl::ParseDuration(arguments.Last("--timeout"), &timeout) || timeout < absl::ZeroDuration()))
    return Invalid("--timeout: must be a duration, such as 90s or 1h30m");
  return InSession(arguments, [&](Session* session) { return WaitForAll(session, timeout); });
}

}  // namespace

Command WaitCommand() {
  return {.name = "wait",
          .summary = "Wait until applications have ended, and exit with 0 only if all succeed",
          .run = Wait,
          .flags = WithClusterFlags(
              {{"--timeout", "", "DURATION", "Give up after, say, 30m. The job goes on"}, kLogsFlag, kApiFlag}),
          .operands = Operands::kAnywhere,
          .operands_help = "NAME...",
          .named_kinds = {kApplications}};
}

}  // namespace spark_operator::cli
