// suspend and resume: set spec.suspend of applications, clusters and schedules.

#include "operator/base/status.h"
#include "operator/cli/commands/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/flags.h"
#include "operator/cli/output.h"

namespace spark_operator::cli {
namespace {

absl::Status CheckSuspendable(const SparkResource& resource, bool suspends) {
  if (resource.Is<apis::ConnectRole>()) return Invalid(resource.FullName(), " is no application, cluster or schedule");
  if (suspends && resource.run.has_finished()) return absl::FailedPreconditionError(resource.run.name + " has ended");
  return absl::OkStatus();
}

bool MayRunOnWhileSuspended(const SparkResource& resource) {
  if (!resource.Is<apis::ApplicationRole>()) return false;
  const apis::Dialect& dialect = *resource.role().dialect;
  const steps::Phase phase = dialect.Summarize(At(resource.object, "status")).phase;
  return (phase == steps::Phase::kStarting || phase == steps::Phase::kRunning) &&
         !dialect.DecodeSpec(At(resource.object, "spec"))->policy().is_stopped_by_suspension();
}

Task<absl::Status> SetSuspended(Session* session, bool suspends) {
  std::vector<SparkResource> resources;
  for (const std::string& name : session->arguments.operands()) {
    CO_ASSIGN_OR_RETURN(SparkResource resource, co_await FindResource(session, name));
    CO_RETURN_IF_ERROR(CheckSuspendable(resource, suspends));
    resources.push_back(std::move(resource));
  }
  Json patch;
  patch["spec"]["suspend"] = suspends;
  for (const SparkResource& resource : resources) {
    CO_ASSIGN_OR_RETURN(const SparkResource patched, co_await PatchResource(session, resource, patch));
    if (IsTrue(At(patched.object, "spec", "suspend")) != suspends)
      co_return absl::FailedPreconditionError("the cluster's CRD has no spec.suspend; install this operator's");
    CO_RETURN_IF_ERROR(Print(patched.FullName() + (suspends ? " suspended\n" : " resumed\n")));
    if (suspends && MayRunOnWhileSuspended(patched))
      PrintNote(
          "Its driver runs on unless the operator has the setting apache.suspendStopsAttempt. cancel stops it in any "
          "case.");
  }
  co_return absl::OkStatus();
}

template <bool kSuspends>
absl::Status SuspendOrResume(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckNames(arguments));
  return InSession(arguments, [](Session* session) { return SetSuspended(session, kSuspends); });
}

}  // namespace

Command SuspendCommand() {
  return {.name = "suspend",
          .summary = "Hold applications, clusters or schedules back",
          .run = SuspendOrResume<true>,
          .flags = WithClusterFlags({kApiFlag}),
          .operands = Operands::kAnywhere,
          .operands_help = "NAME...",
          .named_kinds = {kApplications, "cluster", "schedule"}};
}

Command ResumeCommand() {
  return {.name = "resume",
          .summary = "Let suspended applications, clusters or schedules go on",
          .run = SuspendOrResume<false>,
          .flags = WithClusterFlags({kApiFlag}),
          .operands = Operands::kAnywhere,
          .operands_help = "NAME...",
          .named_kinds = {kApplications, "cluster", "schedule"}};
}

}  // namespace spark_operator::cli
