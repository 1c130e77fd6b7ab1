#include "operator/async/task.h"

#include <csignal>
#include <exception>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "absl/cleanup/cleanup.h"
#include "operator/async/host.h"

namespace spark_operator {
namespace {

namespace asio = boost::asio;

void Rethrow(const std::exception_ptr& error) {
  if (error) std::rethrow_exception(error);
}

// A service, so that its thread starts on first use and is joined when the loop shuts down.
class BlockingPool : public asio::execution_context::service {
 public:
  static inline asio::execution_context::id id;
  explicit BlockingPool(asio::execution_context& owner) : service(owner) {}
  asio::thread_pool threads{1};

 private:
  void shutdown() override {
    threads.stop();
    threads.join();
  }
};

Task<void> HandleSignals(std::shared_ptr<asio::signal_set> signals, std::function<void()> handler) {
  for (;;) {
    co_await signals->async_wait(asio::use_awaitable);
    handler();
  }
}

}  // namespace

void Spawn(const Executor& executor, Task<void> task) {
  // Posted, so that the caller is never re-entered.
  asio::post(executor,
             [executor, task = std::move(task)]() mutable { asio::co_spawn(executor, std::move(task), Rethrow); });
}

Task<void> Sleep(absl::Duration duration) {
  if (duration <= absl::ZeroDuration()) co_return;
  Waiters nobody(co_await asio::this_coro::executor);
  co_await nobody.WaitAtMost(duration);
}

Task<void> RunBlocking(std::function<void()> work) {
  const Executor loop = co_await asio::this_coro::executor;
  auto done = std::make_shared<Waiters>(loop);
  auto& pool = asio::use_service<BlockingPool>(asio::query(loop, asio::execution::context));
  asio::post(pool.threads, [loop, done, work = std::move(work)]() mutable {
    work();
    asio::post(loop, [done = std::move(done)] { done->NotifyAll(); });
  });
  co_await done->Wait();
}

struct Waiters::Timer : asio::steady_timer {
  using asio::steady_timer::steady_timer;
};

Waiters::Waiters(const Executor& executor)
    : timer_(std::make_unique<Timer>(executor, asio::steady_timer::time_point::max())) {}
Waiters::~Waiters() = default;

Task<void> Waiters::Wait() { co_await timer_->async_wait(asio::as_tuple(asio::use_awaitable)); }

Task<void> Waiters::WaitAtMost(absl::Duration duration) {
  if (simulated_host != nullptr) {
    // The alarm may ring after this wait has ended.
    const auto waiting = std::make_shared<Waiters*>(this);
    simulated_host->SetAlarm(duration, [weak = std::weak_ptr(waiting)] {
      if (const std::shared_ptr<Waiters*> still = weak.lock()) (*still)->NotifyAll();
    });
    co_return co_await Wait();
  }
  timer_->expires_after(absl::ToChronoNanoseconds(duration));
  co_await Wait();
  timer_->expires_at(asio::steady_timer::time_point::max());
}

bool Waiters::NotifyOne() { return timer_->cancel_one() > 0; }
void Waiters::NotifyAll() { timer_->cancel(); }

class EventLoop::Context : public asio::io_context {
 public:
  // With the hint that one thread runs it, Asio queues handlers without locking or waking others.
  Context() : io_context(/*concurrency_hint=*/1) {}
  using asio::io_context::shutdown;
};

EventLoop::EventLoop() : context_(std::make_unique<Context>()) {}
EventLoop::~EventLoop() = default;

Executor EventLoop::executor() { return context_->get_executor(); }

void EventLoop::Run(Task<void> main) {
  const absl::Cleanup destroy_coroutines = [this] { Shutdown(); };
  asio::co_spawn(executor(), std::move(main), [this](const std::exception_ptr& error) {
    context_->stop();
    Rethrow(error);
  });
  context_->run();
}

void EventLoop::Poll() {
  context_->restart();
  context_->poll();
}

void EventLoop::Shutdown() { context_->shutdown(); }

void EventLoop::OnTermination(std::function<void()> handler) {
  Spawn(executor(), HandleSignals(std::make_shared<asio::signal_set>(*context_, SIGTERM, SIGINT), std::move(handler)));
}

}  // namespace spark_operator
