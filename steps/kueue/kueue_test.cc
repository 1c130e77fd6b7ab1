#include "steps/kueue/kueue.h"

#include <functional>

#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "steps/visit.h"

namespace spark_operator::steps::kueue {
namespace {

constexpr absl::Time kNow = absl::UnixEpoch();
constexpr absl::Time kSoon = absl::FromUnixSeconds(5);

std::string InWords(const Verdict& verdict) {
  return Visit(
      verdict, [](Pass) -> std::string { return "pass"; },
      [](const Hold& hold) { return absl::StrCat(hold.cause.reason, " ", hold.until - kNow); },
      [](const Reject& reject) { return absl::StrCat("reject ", reject.cause.reason); },
      [](Request request) { return std::string(NameOf(request)); });
}

Snapshot With(Snapshot in, const std::function<void(Snapshot&)>& change) {
  change(in);
  return in;
}

Snapshot Labelled() { return {.wanted = {"q"}}; }
Snapshot Queued() { return {.wanted = {"q"}, .workload = Workload{.name = "w", .labels = {"q"}, .pods = 3}}; }
Snapshot Admitted() {
  return With(Queued(),
              [](Snapshot& s) { s.workload->quota_reserved = s.workload->admitted = s.has_placement = true; });
}
void Evict(Snapshot& s) { s.workload->eviction = "preempted"; }
void Deactivate(Snapshot& s) { s.workload->active = false; }
void Unlabel(Snapshot& s) { s.wanted = {}; }
void Refuse(Snapshot& s) { s.refusal = {{Reason::kKueueAdmissionRequestFailed}, false, kSoon}; }

TEST(Kueue, AdmitsOnlyThePodsThatTheWorkloadDescribes) {
  const Snapshot evicted = With(Admitted(), Evict);
  const Snapshot with_class = With(Admitted(), [](Snapshot& s) { s.wanted.priority_class = "high"; });
  const struct {
    const char* name;
    Snapshot in;
    const char* want;
  } cases[] = {
      {"no label", {}, "pass"},
      {"a label", Labelled(), "create"},
      {"no CRD", With(Labelled(), [](Snapshot& s) { s.unwatched = {Reason::kForbidden}; }), "Forbidden inf"},
      {"a failed creation", With(Labelled(), Refuse), "KueueAdmissionRequestFailed 5s"},
      {"an invalid Workload", With(With(Labelled(), Refuse), [](Snapshot& s) { s.refusal->permanent = true; }),
       "reject KueueAdmissionRequestFailed"},
      {"a varying number", With(Labelled(), [](Snapshot& s) { s.unsupported = {Reason::kInvalidSpec}; }),
       "reject InvalidSpec"},
      {"in line", Queued(), "KueueAdmissionPending inf"},
      {"quota, but a check is open", With(Queued(), [](Snapshot& s) { s.workload->quota_reserved = true; }),
       "KueueAdmissionPending inf"},
      {"another queue", With(Queued(), [](Snapshot& s) { s.wanted.queue = "r"; }), "follow-labels"},
      {"another queue, too late", With(Admitted(), [](Snapshot& s) { s.wanted.queue = "r"; }), "pass"},
      {"a first class, too late", with_class, "pass"},
      {"another class", With(with_class, [](Snapshot& s) { s.workload->has_own_priority_class = true; }),
       "follow-labels"},
      {"the label is removed", With(Queued(), Unlabel), "delete"},
      {"admitted", With(Admitted(), [](Snapshot& s) { s.has_placement = false; }), "read-placement"},
      {"and placed", Admitted(), "pass"},
      {"a conflict outlasts its Workload", With(Labelled(), [](Snapshot& s) { s.conflict = {Reason::kKueueConflict}; }),
       "reject KueueConflict"},
      {"admitted, and then edited", With(Admitted(), [](Snapshot& s) { s.is_outdated = true; }), "delete"},
      {"the last attempt's", With(Admitted(), [](Snapshot& s) { s.is_of_earlier_attempt = true; }), "delete"},
      {"evicted", evicted, "delete"},
      {"with a back-off", With(evicted, [](Snapshot& s) { s.workload->requeue_at = kSoon; }),
       "KueueAdmissionPending 5s"},
      {"with pods left", With(evicted, [](Snapshot& s) { s.pods_linger_until = kSoon; }), "PodsTerminating 5s"},
      {"deactivated", With(evicted, Deactivate), "KueueAdmissionPending inf"},
      {"reactivated before it had quota", With(Queued(), Evict), "KueueAdmissionPending inf"},
  };
  for (const auto& c : cases) EXPECT_EQ(InWords(Admit(c.in, kNow)), c.want) << c.name;
}

TEST(Kueue, StopsOnlyThePodsThatHaveLostTheirAdmission) {
  EXPECT_FALSE(Eviction(Admitted()));
  EXPECT_FALSE(Eviction(Labelled())) << "they started before the label";
  EXPECT_FALSE(Eviction(With(Queued(), Unlabel))) << "they started after its removal";
  EXPECT_TRUE(Eviction(Queued())) << "their creation landed late";
  EXPECT_TRUE(Eviction(With(Admitted(), Deactivate)));
  EXPECT_EQ(Eviction(With(With(Admitted(), Evict), Unlabel)),
            (Cause{Reason::kKueueEviction, "Kueue has evicted the Workload w: preempted"}));
}

TEST(Kueue, IsToldOnceThatAllPodsAreReady) {
  EXPECT_EQ(Upkeep(Admitted(), 2), std::nullopt);
  EXPECT_EQ(Upkeep(Admitted(), 3), Request::kMarkPodsReady);
  EXPECT_EQ(Upkeep(With(Admitted(), Refuse), 3), std::nullopt);
  EXPECT_EQ(Upkeep(With(Admitted(), [](Snapshot& s) { s.workload->pods_ready = true; }), 3), std::nullopt);
}

}  // namespace
}  // namespace spark_operator::steps::kueue
