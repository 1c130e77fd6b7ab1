#include "operator/kube/election/lease.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace spark_operator::kube {
namespace {

using absl::Seconds;
constexpr absl::Time kMoment = absl::FromUnixSeconds(1000);

Lease Held(const std::string& holder, const std::string& renewed = "1999") {
  return {.meta = {.uid = "u"}, .holder = holder, .renewed = renewed, .duration = Seconds(15), .transitions = 4};
}

TEST(LeaseObserver, CountsFromWhenItLastSawAChange) {
  LeaseObserver observer;
  observer.Observe(Lease(), kMoment);
  EXPECT_LT(observer.FreeAt(), kMoment) << "there never was one";
  observer.Observe(Held("a"), kMoment);
  observer.Observe(Held("a"), kMoment + Seconds(9));
  EXPECT_EQ(observer.FreeAt(), kMoment + Seconds(15)) << "however old its own timestamp is";
  observer.Observe(Held("a", "1998"), kMoment + Seconds(10));
  EXPECT_EQ(observer.FreeAt(), kMoment + Seconds(25));
  observer.Observe(Held(""), kMoment + Seconds(11));
  EXPECT_LT(observer.FreeAt(), kMoment) << "it was given up";
}

TEST(LeaseObserver, DeletingTheLeaseDoesNotFreeItEarly) {
  LeaseObserver observer;
  observer.Observe(Held("a"), kMoment);
  observer.Observe(Lease(), kMoment + Seconds(2));
  observer.Observe(Lease(), kMoment + Seconds(4));
  EXPECT_EQ(observer.FreeAt(), kMoment + Seconds(17));
  EXPECT_FALSE(observer.lease().exists());
}

TEST(LeaseObserver, OneHeldForLifeNeverExpires) {
  Json stored = AcquireForLife({}, {.name = "pod", .uid = "p"}, kMoment);
  stored["metadata"]["uid"] = "u";
  LeaseObserver observer;
  observer.Observe(ReadLease(stored), kMoment);
  EXPECT_EQ(observer.FreeAt(), absl::InfiniteFuture());
  observer.Observe(Lease(), kMoment);
  EXPECT_EQ(observer.lease().owner_uid, "p") << "so that a candidate can check that the pod has gone too";
}

TEST(Lease, ARenewalKeepsWhatATakeoverChanges) {
  EXPECT_EQ(Dump(Acquire(Held("a"), "a", Seconds(15), kMoment)),
            R"({"spec":{"holderIdentity":"a","leaseDurationSeconds":15,"renewTime":"1970-01-01T00:16:40.000000Z"}})");
  const Json takeover = Acquire(Held("a"), "b", Seconds(15), kMoment);
  EXPECT_EQ(At(takeover, "spec", "leaseTransitions"), 5);
  EXPECT_EQ(At(takeover, "spec", "acquireTime"), "1970-01-01T00:16:40.000000Z");
  EXPECT_EQ(At(Acquire({}, "a", Seconds(15), kMoment), "spec", "leaseTransitions"), 0);
}

}  // namespace
}  // namespace spark_operator::kube
