// A transport for tests: it answers from a script, and records what it was asked.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "operator/kube/transport/transport.h"

namespace spark_operator::kube {

class ScriptedTransport : public Transport {
 public:
  explicit ScriptedTransport(const Executor& executor) : executor_(executor), exhausted_(executor) {}

  void Then(absl::StatusOr<Response> reply) { script_.push_back(std::move(reply)); }
  void ThenOk(std::string body) { Then(Response{.code = 200, .body = std::move(body)}); }
  void ThenRefuse(int code, std::string_view reason) { Then(Response{.code = code, .body = Refusal(code, reason)}); }

  static std::string Refusal(int code, std::string_view reason) {
    return absl::StrCat(R"({"kind":"Status","details":{"name":"x"},"code":)", code, R"(,"reason":")", reason, "\"}");
  }

  // A request beyond the script is recorded, and never answered.
  Task<absl::StatusOr<Response>> Send(Request request) override {
    requests.push_back(request);
    if (script_.empty()) {
      overrun_ = true;
      exhausted_.NotifyAll();
      Waiters nobody(executor_);
      co_await nobody.Wait();
    }
    absl::StatusOr<Response> reply = std::move(script_.front());
    script_.pop_front();
    if (request.on_data && reply.ok() && reply->code == 200) {
      if (absl::Status handled = request.on_data(reply->body); !handled.ok()) co_return handled;
    }
    co_return reply;
  }

  Task<void> UntilOverrun() {
    if (!overrun_) co_await exhausted_.Wait();
  }

  std::vector<Request> requests;

 private:
  const Executor executor_;
  std::deque<absl::StatusOr<Response>> script_;
  bool overrun_ = false;
  Waiters exhausted_;
};

}  // namespace spark_operator::kube
