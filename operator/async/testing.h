// Coroutines in tests.
#pragma once

#include "operator/async/task.h"

// Runs the statements that follow as a coroutine on `loop`: ON_LOOP(loop) { co_await ...; };
// ASSERT_* cannot be used inside, since it returns.
#define ON_LOOP(loop) \
  ::spark_operator::LoopRunner{&(loop)} = [&]()->::spark_operator::Task<void>  // NOLINT(*-coroutines,*-parentheses)

namespace spark_operator {

struct LoopRunner {
  EventLoop* loop;
  // The lambda outlives its coroutine, since Run returns only when that has ended.
  void operator=(const std::function<Task<void>()>& body) const { loop->Run(body()); }
};

}  // namespace spark_operator
