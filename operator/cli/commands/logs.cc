// logs: those of Spark's container in the driver or in one executor.

#include "absl/strings/numbers.h"
#include "operator/base/status.h"
#include "operator/cli/commands.h"
#include "operator/cli/find.h"
#include "operator/cli/session.h"
#include "operator/cli/setup.h"
#include "operator/kube/api_error.h"
#include "operator/kube/transport/url.h"
#include "operator/pods/pod_reader.h"
#include "operator/report/terminal.h"

namespace spark_operator::cli {
namespace {

// Null if it does not exist.
const Json* Choose(const JobPods& pods, const std::string& executor) {
  if (executor.empty()) return pods.driver.is_null() ? nullptr : &pods.driver;
  for (const Json& pod : pods.executors) {
    if (Text(At(pod, "metadata", "labels", "spark-exec-id")) == executor) return &pod;
  }
  return nullptr;
}

absl::Status NoLog(const Job& job, const std::string& executor, bool has_pod) {
  const std::string who = executor.empty() ? "the driver" : "executor " + executor;
  const std::string why = OnOneLine(InWords(job.Diagnosis()));
  if (job.HasEnded() && !has_pod) {
    const bool can_be_kept = executor.empty() && job.api != &KubeflowApi();
    return absl::NotFoundError(
        absl::StrCat(job.meta.name, " has ended, and ", who, " has no pod",
                     can_be_kept ? "; applicationTolerations.resourceRetainPolicy keeps it" : ""));
  }
  return absl::NotFoundError(absl::StrCat(who, " of ", job.meta.name, has_pod ? " has not started" : " has no pod",
                                          why.empty() ? "" : ": ", why));
}

Task<absl::Status> Stream(Session* session, std::string ns, observers::Pod pod) {
  const Arguments& arguments = session->arguments;
  const bool follows = arguments.Has("--follow");
  kube::Request request = {
      .target = absl::StrCat(kube::kPods.Path(ns, pod.name), "/log?container=", kube::EscapeUrl(pod.spark()->name),
                             follows ? "&follow=true" : "", arguments.Has("--tail") ? "&tailLines=" : "",
                             kube::EscapeUrl(arguments.Last("--tail"))),
      .timeout = follows ? absl::Hours(24 * 365) : absl::Hours(1),
      .on_data = Print};
  CO_ASSIGN_OR_RETURN(const kube::Response reply, co_await session->transport->Send(std::move(request)));
  co_return reply.code == 200 ? absl::OkStatus() : kube::ApiError(reply.code, reply.body);
}

Task<absl::Status> ShowLogs(Session* session) {
  const std::string executor = session->arguments.Last("--executor");
  for (bool has_said = false;; has_said = true) {
    CO_ASSIGN_OR_RETURN(const Job job, co_await FindJob(session, session->arguments.operands().front()));
    CO_ASSIGN_OR_RETURN(const JobPods pods, co_await FindPods(session, &job));
    const Json* object = Choose(pods, executor);
    if (object != nullptr) {
      observers::Pod pod = controllers::ReadPod(kube::ReadMeta(*object), *object, nullptr);
      const bool has_started =
          pod.phase != observers::Pod::Phase::kPending && pod.spark() != nullptr && !pod.spark()->waiting;
      if (has_started) co_return co_await Stream(session, job.meta.ns, std::move(pod));
    }
    const absl::Status none = NoLog(job, executor, object != nullptr);
    if (!session->arguments.Has("--follow") || job.HasEnded()) co_return none;
    if (!has_said) Remark(absl::StrCat("Waiting, since ", none.message()));
    co_await Sleep(absl::Seconds(1));
  }
}

}  // namespace

absl::Status Logs(const Arguments& arguments) {
  RETURN_IF_ERROR(CheckOneName(arguments));
  for (const char* flag : {"--tail", "--executor"}) {
    uint32_t number = 0;
    if (arguments.Has(flag) && !absl::SimpleAtoi(arguments.Last(flag), &number))
      return Invalid(flag, ": must be a whole number, 0 or more");
  }
  return InSession(arguments, ShowLogs);
}

}  // namespace spark_operator::cli
