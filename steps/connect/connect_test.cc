#include "steps/connect/connect.h"

#include <functional>

#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "observers/testing/pods.h"
#include "steps/visit.h"

namespace spark_operator::steps {
namespace {

using observers::kNow;
using observers::OnContainerExit;
using Change = std::function<void(ConnectSnapshot&)>;

// A ready server with its Service, after the changes.
ConnectSnapshot Serving(std::initializer_list<Change> changes = {}) {
  ConnectSnapshot in = {
      .now = kNow,
      .spec_digest = "a",
      .wanted_service = "svc",
      .service_names = {"svc"},
      .server = ConnectServer{.name = "pod", .spec_digest = "a", .created = kNow, .verdict = {.ready = true}}};
  for (const Change& change : changes) change(in);
  return in;
}

Change PodIs(const observers::Pod& pod, OnContainerExit on_exit = OnContainerExit::kServerEnds) {
  return [=](ConnectSnapshot& in) {
    in.server->verdict = observers::JudgeServer(pod, on_exit);
    in.server->deleting = pod.deletion.has_value();
  };
}

std::optional<Event> EventOf(const ConnectSnapshot& in) {
  return std::get<connect::RecordStatus>(DecideConnect(in)).event;
}

TEST(Connect, SendsOneEventForWhatIsInTheWay) {
  EXPECT_EQ(EventOf(Serving()), std::nullopt);
  ConnectSnapshot in = Serving();
  in.server->verdict = {.trouble = Cause{Reason::kNodeLost, "first words"}};
  EXPECT_EQ(EventOf(in), RateLimited(WarningEvent("NodeLost", "first words")));
  in.reported = Cause{Reason::kNodeLost, "other words"};
  EXPECT_EQ(EventOf(in), std::nullopt);
  in.spec_error = "spec.image: is required";
  EXPECT_EQ(EventOf(in), RateLimited(WarningEvent("InvalidSpec", "spec.image: is required")));
  in.reported = Cause{Reason::kInvalidSpec, *in.spec_error};
  EXPECT_EQ(EventOf(in), std::nullopt);
}

Change Failures(int count) {
  return [=](ConnectSnapshot& in) { in.failures = count; };
}

void NoService(ConnectSnapshot& in) { in.service = ConnectSnapshot::Service::kMissing; }
void OldService(ConnectSnapshot& in) { in.service = ConnectSnapshot::Service::kOutdated; }
void NoServer(ConnectSnapshot& in) { in.server.reset(); }
void Edited(ConnectSnapshot& in) { in.spec_digest = "b"; }
void ServiceRefused(ConnectSnapshot& in) {
  in.service_refusal = {{Reason::kNameTaken, "taken"}, false, in.now + absl::Seconds(2)};
}

std::string NextMove(const ConnectSnapshot& in) {
  return Visit(
      DecideConnect(in), [](connect::CreateService) -> std::string { return "create-service"; },
      [](connect::UpdateService) -> std::string { return "update-service"; },
      [](const connect::DeleteService& service) { return "delete-service " + service.name; },
      [](connect::CreateServer) -> std::string { return "create-server"; },
      [](const connect::AdoptServer& server) { return "adopt " + server.spec_digest; },
      [](const connect::DeleteServer& server) {
        return absl::StrCat("delete-server failures=", server.failures, server.event ? " " + server.event->reason : "");
      },
      [&](const connect::RecordStatus& record) {
        std::string words =
            absl::StrCat(record.status.ready ? "ready" : "not-ready", " wait ", record.wake_at - in.now);
        if (record.failures > 0) absl::StrAppend(&words, " failures=", record.failures);
        if (record.status.obstacle) absl::StrAppend(&words, " ", record.status.obstacle->reason);
        if (record.status.refusal) absl::StrAppend(&words, " (", record.status.refusal->message, ")");
        return words;
      });
}

struct Case {
  const char* name;
  ConnectSnapshot in;
  const char* want;
};

void Check(const std::vector<Case>& cases) {
  for (const Case& c : cases) EXPECT_EQ(NextMove(c.in), c.want) << c.name;
}

TEST(DecideConnect, KeepsOneService) {
  Check({
      {"settled", Serving(), "ready wait inf"},
      {"the Service comes first", Serving({NoService, NoServer}), "create-service"},
      {"an edit of it", Serving({OldService}), "update-service"},
      {"once in a reconcile", Serving({OldService, [](auto& in) { in.service_was_updated = true; }}), "ready wait inf"},
      {"it was renamed", Serving({[](auto& in) { in.service_names = {"old", "svc"}; }}), "delete-service old"},
      {"its refusal holds up no server", Serving({NoService, ServiceRefused, NoServer}), "create-server"},
      {"and is retried", Serving({NoService, ServiceRefused}), "ready wait 2s (The Service cannot be applied: taken)"},
      {"unless only the reply was lost", Serving({ServiceRefused}), "ready wait inf"},
  });
}

TEST(DecideConnect, KeepsOneServer) {
  const observers::Pod exited = observers::WithLiveSidecar(observers::Finished(1));
  const Change refused = [](ConnectSnapshot& in) {
    in.server_refusal = {{Reason::kForbidden, "no"}, true, in.now + absl::Seconds(8)};
  };
  Check({
      {"there is none", Serving({NoServer}), "create-server"},
      {"a refusal is retried after its pause", Serving({NoServer, refused}),
       "not-ready wait 8s (The server cannot be applied: no)"},
      {"unless only the reply was lost", Serving({refused}), "ready wait inf"},
      {"it cannot start", Serving({PodIs(observers::Waiting(Reason::kErrImagePull))}),
       "not-ready wait inf ErrImagePull"},
      {"an edit", Serving({Edited, Failures(3)}), "delete-server failures=0 SpecChanged"},
      {"one change in a reconcile", Serving({NoServer, [](auto& in) { in.server_was_changed = true; }}),
       "not-ready wait inf"},
      {"it is stopping", Serving({Edited, PodIs(observers::Deleted(observers::Running(), kNow))}),
       "not-ready wait inf Replacing"},
      {"its deletion stopped halfway", Serving({[](auto& in) { in.server->is_half_deleted = true; }}),
       "delete-server failures=0"},
      {"a bad edit leaves it running", Serving({Edited, NoService, [](auto& in) { in.spec_error = "spec.x"; }}),
       "ready wait inf (spec.x)"},
      {"another operator's", Serving({[](auto& in) { in.server->spec_digest.clear(); }}), "adopt a"},
      {"Spark exits beside a sidecar", Serving({PodIs(exited)}), "delete-server failures=1 ServerFailed"},
      {"and the kubelet restarts it", Serving({PodIs(exited, OnContainerExit::kKubeletRestartsIt)}),
       "not-ready wait inf"},
  });
}

TEST(DecideConnect, BacksOffUntilAServerGetsReady) {
  const Change failed = PodIs(observers::Finished(1));
  Check({
      {"the second failure", Serving({failed, Failures(1)}), "not-ready wait 4s failures=1 Error"},
      {"up to a cap", Serving({failed, Failures(99)}), "not-ready wait 5m failures=99 Error"},
      {"from its creation", Serving({failed, Failures(1), [](auto& in) { in.now += absl::Seconds(4); }}),
       "delete-server failures=2 ServerFailed"},
      {"a ready one ends it", Serving({Failures(5)}), "ready wait inf"},
  });
}

}  // namespace
}  // namespace spark_operator::steps
