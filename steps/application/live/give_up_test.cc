#include "steps/application/testing/given.h"

namespace spark_operator::steps {
namespace {

TEST(GiveUp, AsksTheServerAboutALiveDriverBeforeItFailsTheAttempt) {
  using enum State;
  const auto unconfirmed = [](Snapshot& s) { s.driver_is_confirmed = false; };
  const auto watch_fails = [](Snapshot& s) { s.watch_is_failing = true; };
  const auto past_deadline = [](Snapshot& s) {
    s.app.limits.deadline = absl::Seconds(1);
    s.status.first_launch = s.now - absl::Seconds(1);
  };
  const Given not_started = Given{kDriverRequested}.Pod(observers::Pending()).After(300);
  const Given no_executors = Given{kDriverReady}.Executors(0, {2}).After(300);
  const Given running = Given{kDriverRequested, kRunningHealthy}.Pod(observers::Running());
  Check({
      {"a start timeout", not_started.And(unconfirmed), "confirm"},
      {"once confirmed", not_started, "DriverStartTimedOut"},
      {"the read makes up for a failing watch", not_started.And(watch_fails), "DriverStartTimedOut"},
      {"but not for executors", no_executors.And(watch_fails), "wait 1s"},
      {"which time out once it works", no_executors, "ExecutorsStartTimedOut"},
      {"a deadline", running.And(past_deadline).And(unconfirmed), "confirm"},
      {"no driver to ask about", Given{kFailed, kScheduledToRestart}.And(past_deadline).And(unconfirmed), "Failed"},
      {"an exit needs no confirmation", running.Pod(observers::Finished(1)).And(unconfirmed), "Failed"},
      {"nor does a healthy driver", running.And(unconfirmed), "wait inf"},
  });
}

}  // namespace
}  // namespace spark_operator::steps
