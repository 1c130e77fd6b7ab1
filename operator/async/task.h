// Coroutines on the one event-loop thread. This header keeps most of Asio out of its users' compile time.
#pragma once

#include <functional>
#include <memory>

#include <boost/asio/awaitable.hpp>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace spark_operator {

template <typename T>
using Task = boost::asio::awaitable<T>;
using Executor = boost::asio::any_io_executor;

// Starts a coroutine. An exception that escapes it leaves EventLoop::Run.
void Spawn(const Executor& executor, Task<void> task);

Task<void> Sleep(absl::Duration duration);

// Runs blocking work on another thread. The work must own all that it touches.
Task<void> RunBlocking(std::function<void()> work);

// A condition variable for coroutines. A notification with no waiter is lost, so check the condition first.
class Waiters {
 public:
  explicit Waiters(const Executor& executor);
  ~Waiters();

  Task<void> Wait();
  // For a single waiter, which also wakes when the time is up.
  Task<void> WaitAtMost(absl::Duration duration);

  // Wakes the one that has waited longest. False if there was none.
  bool NotifyOne();
  void NotifyAll();

 private:
  struct Timer;
  std::unique_ptr<Timer> timer_;
};

class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  Executor executor();

  // Runs until `main` ends, then destroys all other coroutines while the objects they use still exist.
  // A loop runs once.
  void Run(Task<void> main);

  // In place of Run, for a simulator that drives several loops. Poll runs what is ready and waits for nothing, and
  // Shutdown destroys all coroutines.
  void Poll();
  void Shutdown();

  // Calls `handler` on the loop at each SIGTERM or SIGINT.
  void OnTermination(std::function<void()> handler);

 private:
  class Context;
  std::unique_ptr<Context> context_;
};

}  // namespace spark_operator
