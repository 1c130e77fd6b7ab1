#include "observers/executor.h"

#include <gtest/gtest.h>

#include "observers/testing/pods.h"

namespace spark_operator::observers {
namespace {

Pod OomKilled(int code) {
  Pod pod = Finished(code);
  pod.containers[0].exit->cause.reason = Reason::kOOMKilled;
  return pod;
}

TEST(JudgeExecutor, GoesBySparksContainerAlone) {
  using enum ExecutorState;
  Pod evicted = Finished(143);
  evicted.cause = {Reason::kEvicted, "low on disk"};
  const struct {
    const char* name;
    Pod pod;
    ExecutorState state;
    Reason failure;
  } cases[] = {
      {"pending", Pending(), kPending},
      {"running", Running(), kRunning},
      {"exit 0", Finished(0), kCompleted},
      {"exit 1", Finished(1), kFailed, Reason::kError},
      {"retired by Spark", Deleted(Finished(143), kNow), kUnknown},
      {"a sidecar fails the pod", With(Finished(0), Container::Role::kSidecar, 1, Pod::Phase::kFailed), kCompleted},
      {"exit 0 beside a live sidecar", WithLiveSidecar(Finished(0)), kCompleted},
      {"exit 1 beside a live sidecar", WithLiveSidecar(Finished(1)), kFailed, Reason::kError},
      {"OOM-killed beside a live sidecar", WithLiveSidecar(OomKilled(137)), kFailed, Reason::kOOMKilled},
      {"OOM-killed, then deleted", Deleted(OomKilled(137), kNow), kFailed, Reason::kOOMKilled},
      {"only a Python worker was killed", OomKilled(0), kFailed, Reason::kOOMKilled},
      {"an init container fails", With(Pending(), Container::Role::kInit, 2), kFailed, Reason::kError},
      {"evicted by the kubelet", evicted, kFailed, Reason::kEvicted},
  };
  for (const auto& c : cases) {
    const ExecutorVerdict verdict = JudgeExecutor(c.pod);
    EXPECT_EQ(verdict.state, c.state) << c.name;
    EXPECT_EQ(verdict.failure.value_or(ExecutorFailure()).cause.reason, c.failure) << c.name;
  }
  EXPECT_EQ(JudgeExecutor(OomKilled(137)).failure->summary, "exit code 137 (OOMKilled).");
}

TEST(JudgeExecutor, APodThatIsBeingDeletedIsNeitherReadyNorStuck) {
  EXPECT_TRUE(JudgeExecutor(Running()).ready);
  EXPECT_FALSE(JudgeExecutor(Deleted(Running(), kNow)).ready);
  EXPECT_EQ(JudgeExecutor(Waiting(Reason::kErrImagePull)).obstacle->reason, Reason::kErrImagePull);
  EXPECT_EQ(JudgeExecutor(Deleted(Waiting(Reason::kErrImagePull), kNow)).obstacle, std::nullopt);
}

}  // namespace
}  // namespace spark_operator::observers
