#include "operator/controllers/framework/ensure_owned.h"

#include <gmock/gmock.h>

#include "absl/strings/str_join.h"
#include "operator/async/testing.h"
#include "operator/base/testing/yaml.h"
#include "operator/controllers/framework/companions.h"
#include "operator/controllers/framework/owned_view.h"
#include "operator/kube/testing/scripted_transport.h"

namespace spark_operator::controllers {
namespace {

class EnsureOwnedTest : public testing::Test {
 protected:
  static Json Wanted() {
    return Yaml("{apiVersion: v1, kind: Service, metadata: {namespace: ns, name: a, labels: {of: x}}}");
  }

  static std::string Stored(const std::string& metadata = "{}") {
    Json object = Wanted();
    object["metadata"].update(
        Yaml("{uid: s, resourceVersion: '1', ownerReferences: [{apiVersion: v1, kind: Pod, uid: u}]}"));
    object["metadata"].merge_patch(Yaml(metadata));
    return Dump(object);
  }

  // The requests that were sent, and then the result.
  std::string Ensure(EnsureOptions options = {}) {
    absl::StatusOr<Ensured<OwnedView>> result;
    ON_LOOP(loop_) { result = co_await EnsureOwned(&store_, owner_, Wanted(), options); };
    if (!result.ok()) return absl::StrCat(Methods(), ": ", RefusalOf(result.status()).cause.reason);
    return Methods() + (result->was_created ? ": created" : ": found");
  }

  std::string Methods() const {
    return absl::StrJoin(server_.requests, " ",
                         [](std::string* out, const kube::Request& each) { *out += each.method; });
  }

  void NameIsTakenBy(const std::string& metadata) {
    server_.ThenRefuse(409, "AlreadyExists");
    server_.ThenOk(Stored(metadata));
  }

  EventLoop loop_;
  kube::ScriptedTransport server_{loop_.executor()};
  kube::Client client_{&server_, {}};
  const Owner owner_ = {kube::kPods, {.ns = "ns", .name = "x", .uid = "u", .generation = 2}};
  kube::Store<OwnedView> store_{&client_, kube::kServices, std::bind_front(DecodeOwned, kube::kPods, "of"),
                                LabelSelector::Parse("of").value()};
};

TEST_F(EnsureOwnedTest, CreatesItWithItsOwner) {
  server_.ThenOk(Stored());
  EXPECT_EQ(Ensure(), "POST: created");
  EXPECT_TRUE(kube::IsOwnedBy(Json::parse(server_.requests[0].body), "u"));
}

TEST_F(EnsureOwnedTest, FindsWhatAnEarlierTryCreatedEvenBehindAFullQuota) {
  server_.Then(kube::Response{.code = 403, .body = R"({"kind":"Status","message":"exceeded quota: q"})"});
  server_.ThenOk(Stored());
  EXPECT_EQ(Ensure(), "POST GET: found");
}

TEST_F(EnsureOwnedTest, LeavesSomeoneElsesAlone) {
  NameIsTakenBy("ownerReferences: [{apiVersion: v1, kind: Pod, uid: other}]");
  EXPECT_EQ(Ensure(), "POST GET: NameTaken");
}

TEST_F(EnsureOwnedTest, TakesBackOneThatWasRestored) {
  NameIsTakenBy("{ownerReferences: null, labels: {velero.io/restore-name: r}}");
  server_.ThenOk(R"({"kind":"Pod","metadata":{"uid":"u"}})");
  server_.ThenOk(Stored("resourceVersion: '2'"));
  EXPECT_EQ(Ensure(), "POST GET GET PATCH: found");
}

TEST_F(EnsureOwnedTest, GivesNothingToAnOwnerThatHasBeenReplaced) {
  NameIsTakenBy("{ownerReferences: null, labels: {velero.io/restore-name: r}}");
  server_.ThenOk(R"({"kind":"Pod","metadata":{"uid":"restored"}})");
  EXPECT_TRUE(Ensure().starts_with("POST GET GET:"));
}

TEST_F(EnsureOwnedTest, SaysThatAWebhookTookItsLabelAway) {
  server_.ThenOk(Stored("labels: null"));
  EXPECT_EQ(Ensure(), "POST: Undone");
}

TEST_F(EnsureOwnedTest, SaysThatAWebhookUndidTheRepairOfItsLabel) {
  NameIsTakenBy("labels: null");
  server_.ThenOk(Stored("{labels: null, resourceVersion: '2'}"));
  EXPECT_EQ(Ensure(), "POST GET PATCH: Undone");
}

TEST_F(EnsureOwnedTest, WaitsForOneThatIsBeingDeleted) {
  NameIsTakenBy("{deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [f]}");
  EXPECT_EQ(Ensure(), "POST GET: NameTaken");
}

TEST_F(EnsureOwnedTest, AcceptsOneThatIsBeingDeletedIfAskedTo) {
  NameIsTakenBy("{deletionTimestamp: '2026-01-01T00:00:00Z', finalizers: [f]}");
  EXPECT_EQ(Ensure({EnsureOptions::IfTerminating::kAccept}), "POST GET: found");
}

TEST_F(EnsureOwnedTest, PutsBackTheLabelThatTheWatchSelectsBy) {
  NameIsTakenBy("labels: null");
  server_.ThenOk(Stored("resourceVersion: '2'"));
  EXPECT_EQ(Ensure(), "POST GET PATCH: found");
  EXPECT_NE(store_.Get("ns/a"), nullptr);
}

TEST_F(EnsureOwnedTest, ReplacesACompanionThatWasBuiltForAnotherGeneration) {
  NameIsTakenBy("annotations: {spark.operator/attempt: '0', spark.operator/generation: '1'}");
  server_.ThenOk(R"({"kind":"Status"})");
  server_.ThenOk(Stored("{uid: new, resourceVersion: '3'}"));
  Json object = Wanted();
  AnnotateAttempt(owner_.meta, 0, object);
  ON_LOOP(loop_) { EXPECT_EQ((co_await EnsureCompanion(&client_, owner_, object, nullptr)).value().uid, "new"); };
  EXPECT_EQ(Methods(), "POST GET DELETE POST");
}

TEST(Companions, AreOnlyEverOfOurKinds) {
  EXPECT_EQ(FormatCompanions(ParseCompanions("Service/a/1,Secret/b/2,ConfigMap/../3,junk,ConfigMap/c/4")),
            "Service/a/,ConfigMap/c/");
}

}  // namespace
}  // namespace spark_operator::controllers
