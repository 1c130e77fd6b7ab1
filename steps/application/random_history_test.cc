// Random lives of an application, in which pods change, replies get lost and the operator forgets.

#include <map>
#include <random>

#include <gmock/gmock.h>

#include "observers/testing/pods.h"
#include "steps/application/steps.h"

namespace spark_operator::steps {
namespace {

using observers::Pod;
using Kind = Action::Kind;

class World {
 public:
  explicit World(uint64_t seed) : engine_(seed) {
    in_.now = observers::kNow;
    in_.settings.trim_history = OneIn(2);
    in_.app.restart = {
        .when = static_cast<RestartPolicy::When>(Below(4)), .limit = Below(4), .backoff = absl::Seconds(Below(60))};
    in_.app.retention.when = static_cast<Retention::When>(Below(3));
    if (OneIn(2)) in_.app.retention.keep_for = absl::Seconds(Below(600));
    in_.app.executors = {Below(3), Below(3), Below(4)};
  }

  void Live() {
    for (int turn = 0; turn < 60; ++turn) {
      Disturb();
      if (OneIn(4)) Forget();
      for (int64_t rounds = Below(6); rounds > 0 && Round(); --rounds) {
      }
    }
    in_.app.suspended = false;
    calm_ = true;
    for (int turn = 0; turn < 200 && !Settled(); ++turn) {
      if (pod_ && !pod_->pod.stopped()) Exit(0);
      for (int rounds = 0; Round(); ++rounds) ASSERT_LT(rounds, 40) << "it never comes to wait";
      in_.now += absl::Minutes(1);
    }
    ASSERT_TRUE(Settled());
    EXPECT_LE(in_.status.attempt.id, in_.app.restart.limit);
    EXPECT_FALSE(pod_ && pod_->has_finalizer);
    if (in_.status.current().state == State::kResourceReleased) {
      EXPECT_FALSE(pod_ || companions_);
    }
    const Status last = in_.status;
    Forget();
    EXPECT_FALSE(Round());
    EXPECT_EQ(in_.status, last);
  }

 private:
  int64_t Below(int limit) { return static_cast<int64_t>(engine_() % limit); }
  bool OneIn(int count) { return Below(count) == 0; }

  bool Settled() const {
    return !in_.status.history.empty() && PhaseOf(in_.status.current().state) == Phase::kTerminated &&
           wake_at_ == absl::InfiniteFuture();
  }

  void Become(Pod pod) {
    pod.deletion = pod_->pod.deletion;
    pod_->pod = std::move(pod);
  }

  void Exit(int code) {
    in_.now += absl::Seconds(1);
    Become(observers::Finished(code, in_.now));
    truth_[pod_attempt_] = pod_->pod.deletion ? State::kDriverEvicted : code == 0 ? State::kSucceeded : State::kFailed;
  }

  void Delete(bool force) {
    if (force && !pod_->pod.stopped()) truth_[pod_attempt_] = State::kDriverEvicted;
    pod_->pod.deletion = {pod_->pod.deletion ? pod_->pod.deletion->began : in_.now, force};
  }

  void Disturb() {
    in_.now += absl::Seconds(OneIn(12) ? 400 : Below(20));
    in_.ready_executors = static_cast<int>(Below(4));
    in_.app.suspended = OneIn(6);
    if (!pod_) return;
    if (OneIn(15)) return Delete(OneIn(2));
    if (pod_->pod.stopped()) return;
    if (OneIn(5)) return Exit(static_cast<int>(Below(2)));
    if (pod_->pod.phase == Pod::Phase::kPending)
      Become(OneIn(3) ? observers::Waiting("ErrImagePull") : observers::Running());
  }

  void Forget() {
    in_.driver_is_absent = in_.driver_may_exist = in_.companions_deleted = false;
    in_.launch_failure.reset();
  }

  // False once the steps wait.
  bool Round() {
    if (pod_ && pod_->pod.deletion && pod_->pod.stopped() && !pod_->has_finalizer) pod_.reset();
    in_.driver = pod_attempt_ == in_.status.attempt.id ? pod_ : std::nullopt;
    in_.stray = in_.driver ? std::nullopt : pod_;
    if (in_.driver) in_.driver_is_absent = in_.driver_may_exist = false;
    const Decision decision = Decide(in_);
    Record(decision.status);
    if (decision.action) Perform(decision.action->kind);
    wake_at_ = decision.wake_at;
    EXPECT_GT(wake_at_.value_or(absl::InfiniteFuture()), in_.now) << "a timer that is already due";
    return !wake_at_;
  }

  void Record(const Status& status) {
    for (const Entry& entry : EntriesSince(in_.status, status)) {
      EXPECT_EQ(entry.key, next_key_++);
      if (PhaseOf(entry.state) != Phase::kStopping) continue;
      EXPECT_EQ(++endings_[status.attempt.id], 1);
      const auto truth = truth_.find(status.attempt.id);
      if (truth != truth_.end()) {
        EXPECT_EQ(entry.state, truth->second) << "an outcome was lost";
      } else {
        EXPECT_TRUE(IsInfrastructureFailure(entry.state) || entry.state == State::kDriverReadyTimedOut)
            << "an outcome was invented";
      }
    }
    if (status.attempt.id != in_.status.attempt.id) Forget();
    in_.status = status;
  }

  void Launch() {
    EXPECT_FALSE(pod_) << "two drivers at once";
    EXPECT_FALSE(in_.app.suspended);
    EXPECT_TRUE(in_.app.has_finalizer);
    in_.driver_is_absent = in_.companions_deleted = false;
    companions_ = in_.driver_may_exist = true;
    const bool fails = !calm_ && OneIn(3);
    if (fails)
      in_.launch_failure = {{"Quota"}, false, 1, in_.launch_failure ? in_.launch_failure->first_at : in_.now, in_.now};
    if (fails && OneIn(2)) return;  // Otherwise only the reply was lost.
    pod_attempt_ = in_.status.attempt.id;
    EXPECT_EQ(++launches_[pod_attempt_], 1);
    pod_ = {.pod = observers::Pending(), .has_finalizer = true};
  }

  void Perform(Kind kind) {
    if (kind == Kind::kLaunch) Launch();
    if (kind == Kind::kAddFinalizer) in_.app.has_finalizer = true;
    if (kind == Kind::kDeletePod || kind == Kind::kForceDeletePod) Delete(kind == Kind::kForceDeletePod);
    if (kind == Kind::kDeleteCompanions) companions_ = !(in_.companions_deleted = true);
    if (kind == Kind::kReadDriver) {
      in_.driver_is_absent = true;
      in_.driver_may_exist = false;
    }
    if (kind == Kind::kReleasePod) {
      EXPECT_EQ(endings_[pod_attempt_], 1) << "released before its ending is in status";
      pod_->has_finalizer = false;
    }
  }

  std::mt19937_64 engine_;
  Snapshot in_;
  std::optional<absl::Time> wake_at_;
  bool calm_ = false;
  int64_t next_key_ = 0;

  std::optional<Driver> pod_;
  int64_t pod_attempt_ = 0;
  bool companions_ = false;
  // By attempt.
  std::map<int64_t, State> truth_;
  std::map<int64_t, int> launches_;
  std::map<int64_t, int> endings_;
};

TEST(Property, EveryHistoryOfPodsEndsTruthfullyAndCleanly) {
  for (uint64_t life = 0; life < 2000 && !HasFailure(); ++life) {
    SCOPED_TRACE(life);
    World(life + (static_cast<uint64_t>(GTEST_FLAG_GET(random_seed)) << 32)).Live();
  }
}

}  // namespace
}  // namespace spark_operator::steps
