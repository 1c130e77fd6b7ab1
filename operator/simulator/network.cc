#include "operator/simulator/network.h"

#include <deque>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace spark_operator::simulator {
namespace {

// These two live in the frame of the coroutine that waits. Events hold them weakly, since it may die first.
struct PendingReply {
  explicit PendingReply(const Executor& executor) : arrived(executor) {}
  Waiters arrived;
  std::optional<absl::StatusOr<kube::Response>> reply;
};

struct OpenWatch {
  explicit OpenWatch(const Executor& executor) : changed(executor) {}
  Waiters changed;
  std::deque<std::string> lines;
  absl::Time last_arrival = absl::InfinitePast();  // Events never overtake each other. Never, once the watch is dead.
};

bool Strikes(Timeline& time, int one_in) { return one_in > 0 && time.OneIn(one_in); }
absl::Duration UsualLatency(Timeline& time) { return time.Between(0.001, 0.03); }

// The header changes once a second, and formatting it is slow.
const std::string& DateHeader(absl::Time now) {
  static std::pair<int64_t, std::string> last;
  if (std::exchange(last.first, absl::ToUnixSeconds(now)) != absl::ToUnixSeconds(now))
    last.second = absl::FormatTime("%a, %d %b %Y %H:%M:%S GMT", now, absl::UTCTimeZone());
  return last.second;
}

kube::Response Land(World& world, const Call& call) {
  kube::Response reply = world.server.Handle(call);
  reply.date = DateHeader(world.time.now());
  const Target& target = call.target;
  const bool is_routine = (call.method == "GET" && target.name.empty()) || target.collection.ends_with("/leases");
  if (is_routine) return reply;
  const std::string& name = target.name.empty() ? NameOf(call.body) : target.name;
  if (!target.collection.ends_with("/events")) world.operator_requests.push_back(name);
  if (call.method == "GET" || reply.code >= 300) {
    world.time.Trace(absl::StrCat("operator ", call.method, " ",
                                  target.collection.substr(target.collection.rfind('/') + 1), "/", name,
                                  target.subresource.empty() ? "" : "/", target.subresource, ": ", reply.code));
  }
  return reply;
}

}  // namespace

Task<absl::StatusOr<kube::Response>> Network::Send(kube::Request request) {
  if (!request.on_data) return Exchange(std::move(request));
  return request.interrupter != nullptr ? Stream(std::move(request)) : Download(std::move(request));
}

Task<absl::StatusOr<kube::Response>> Network::Download(kube::Request request) {
  absl::StatusOr<kube::Response> reply = co_await Exchange(request);
  if (!reply.ok() || reply->code != 200) co_return reply;
  if (absl::Status taken = request.on_data(std::exchange(reply->body, "")); !taken.ok()) co_return taken;
  co_return reply;
}

Task<absl::StatusOr<kube::Response>> Network::Exchange(kube::Request request) {
  if (request.method != "GET" && ends_.may_write && !ends_.may_write())
    co_return absl::UnavailableError("this replica does not lead");
  Timeline& time = world_.time;
  Call call = {request.method, Target::Parse(request.target), request.body.empty() ? Json() : Literal(request.body),
               Call::By::kOperator};
  const auto note = [&](std::string_view what) {
    time.Trace(absl::StrCat("fault: ", what, ": ", request.method, " ", call.target.name, NameOf(call.body)));
  };
  bool lands = true;
  std::optional<absl::StatusOr<kube::Response>> substitute;
  absl::Duration way_there = UsualLatency(time);
  absl::Duration way_back = UsualLatency(time);
  if (Strikes(time, faults_.loss)) {
    lands = time.OneIn(2);
    note(lands ? "reply lost" : "request lost");
    const int64_t how = time.Below(4);
    if (how == 0) way_back = absl::InfiniteDuration();
    if (how == 1) substitute.emplace(ApiServer::Failure(500, "InternalError", "", "etcd timed out"));
    if (how > 1) substitute.emplace(absl::AbortedError("the connection broke"));
  } else if (Strikes(time, faults_.delay)) {
    note("delayed");
    call.is_late = time.OneIn(2);
    (call.is_late ? way_there : way_back) = time.Between(1, 70);
  }
  if (request.method != "GET" && Strikes(time, faults_.crash)) {
    lands = time.OneIn(2);
    note(lands ? "crash after" : "crash before");
    ends_.crash();
  }
  call.is_late = call.is_late || world_.has_had_two_leaders;

  const auto pending = std::make_shared<PendingReply>(ends_.executor);
  time.After(way_there, [&world = world_, machine = ends_.machine, weak = std::weak_ptr(pending),
                         call = std::move(call), lands, substitute, way_back] {
    absl::StatusOr<kube::Response> reply = absl::AbortedError("the connection broke");
    if (lands) reply = Land(world, call);
    world.time.On(machine, way_back, [weak, reply = substitute.value_or(std::move(reply))]() mutable {
      const std::shared_ptr<PendingReply> waiting = weak.lock();
      if (!waiting) return;
      waiting->reply.emplace(std::move(reply));
      waiting->arrived.NotifyAll();
    });
  });
  co_await pending->arrived.WaitAtMost(request.timeout);
  co_return std::move(pending->reply).value_or(absl::DeadlineExceededError("no reply"));
}

Task<absl::StatusOr<kube::Response>> Network::Stream(kube::Request request) {
  constexpr absl::Duration kBookmarkEvery = absl::Seconds(60);
  Timeline& time = world_.time;
  const Target target = Target::Parse(request.target);
  const auto watch = std::make_shared<OpenWatch>(ends_.executor);
  world_.server.Watch(target, [&time, &faults = faults_, machine = ends_.machine, weak = std::weak_ptr(watch),
                               kind = target.collection](std::string line) {
    const std::shared_ptr<OpenWatch> open = weak.lock();
    if (!open) return false;
    absl::Duration delay = UsualLatency(time);
    if (Strikes(time, faults.stale_watch)) {
      const int64_t how = time.Below(6);
      time.Trace(absl::StrCat("fault: the watch of ", kind,
                              how == 0   ? " goes silent"
                              : how == 1 ? " expires"
                                         : " lags"));
      delay = how == 0 ? absl::InfiniteDuration() : time.Between(0.2, 20);
      if (how == 1)
        line = R"({"type":"ERROR","object":{"kind":"Status","code":410,"reason":"Expired"}})"
               "\n";
    }
    open->last_arrival = std::max(open->last_arrival, time.now() + delay);
    time.On(machine, open->last_arrival - time.now(), [weak, line = std::move(line)]() mutable {
      if (const std::shared_ptr<OpenWatch> still = weak.lock()) {
        still->lines.push_back(std::move(line));
        still->changed.NotifyAll();
      }
    });
    return true;
  });

  kube::Interrupter& interrupter = *request.interrupter;
  interrupter.close_connection = [&watch] { watch->changed.NotifyAll(); };
  const absl::Cleanup forget = [&] { interrupter.close_connection = nullptr; };
  int seconds = 0;
  const absl::Time end =
      time.now() + absl::Seconds(absl::SimpleAtoi(Lookup(target.query, "timeoutSeconds"), &seconds) ? seconds : 0);
  absl::Time last_heard = time.now();
  while (!interrupter.interrupted) {
    for (; !watch->lines.empty(); watch->lines.pop_front()) {
      last_heard = time.now();
      if (absl::Status taken = request.on_data(watch->lines.front()); !taken.ok()) co_return taken;
    }
    const bool is_behind = watch->last_arrival > last_heard;
    if (time.now() >= last_heard + request.max_silence) co_return absl::DeadlineExceededError("the watch is silent");
    if (!is_behind && time.now() >= end) co_return kube::Response{.code = 200};
    if (!is_behind && time.now() >= last_heard + kBookmarkEvery) {
      watch->lines.push_back(absl::StrCat(R"({"type":"BOOKMARK","object":{"metadata":{"resourceVersion":")",
                                          world_.server.version(), "\"}}}\n"));
      continue;
    }
    const absl::Time next = is_behind ? last_heard + request.max_silence : std::min(end, last_heard + kBookmarkEvery);
    co_await watch->changed.WaitAtMost(next - time.now());
  }
  co_return absl::AbortedError("the stream was interrupted");
}

}  // namespace spark_operator::simulator
