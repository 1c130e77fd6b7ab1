#include "operator/release/finalizers.h"

#include <gmock/gmock.h>

#include "operator/async/testing.h"
#include "operator/kube/api_error.h"
#include "operator/kube/testing/scripted_transport.h"

namespace spark_operator::release {
namespace {

using apis::Finalizer;
using testing::HasSubstr;

const apis::ApiNames kThings = {.api_version = "example.org/v1", .kind = "Thing", .plural = "things"};
const Finalizer kOnThings = {"ours", Finalizer::OnResources{&kThings}, Finalizer::IfForbidden::kSkipGroup};
const Finalizer kOptional = {"ours", Finalizer::OnResources{&kThings}, Finalizer::IfForbidden::kIgnore};
const Finalizer kOnPods = {"ours", Finalizer::OnPods{"app"}};

class FinalizersTest : public testing::Test {
 protected:
  // Lists one object with our finalizer and one without, and accepts the patch.
  void ThenHoldsOne() {
    ThenListsOne();
    ThenAcceptsPatch();
  }
  void ThenListsOne() {
    server_.ThenOk(R"({"metadata":{"resourceVersion":"1"},"items":[
        {"metadata":{"namespace":"n","name":"held","resourceVersion":"1","finalizers":["theirs","ours"]}},
        {"metadata":{"namespace":"n","name":"free","resourceVersion":"1","finalizers":["theirs"]}}]})");
  }
  void ThenAcceptsPatch() {
    server_.ThenOk(R"({"kind":"Thing","metadata":{"namespace":"n","name":"held","finalizers":["theirs"]}})");
  }

  absl::StatusOr<int> Remove(const std::vector<std::vector<Finalizer>>& groups) {
    const Scope scope = {.ns = "n"};
    absl::StatusOr<int> count;
    ON_LOOP(loop_) { count = co_await RemoveFinalizersOfGroups(&client_, groups, scope); };
    return count;
  }

  EventLoop loop_;
  kube::ScriptedTransport server_{loop_.executor()};
  kube::Client client_{&server_, {}};
};

TEST_F(FinalizersTest, RemovesOnlyOursFromPodsAndThenResources) {
  ThenListsOne();
  ThenHoldsOne();
  ThenAcceptsPatch();
  EXPECT_EQ(Remove({{kOnThings, kOnPods}}).value(), 2);
  ASSERT_EQ(server_.requests.size(), 4);
  EXPECT_THAT(server_.requests[3].target, HasSubstr("/apis/example.org/v1/namespaces/n/things/held"));
  EXPECT_THAT(server_.requests[3].body, HasSubstr(R"("finalizers":["theirs"])"));
  EXPECT_THAT(server_.requests[1].target, HasSubstr("labelSelector=app"));
}

TEST_F(FinalizersTest, SkipsAForbiddenGroupWithItsPods) {
  server_.ThenRefuse(403, "Forbidden");
  ThenHoldsOne();
  EXPECT_EQ(Remove({{kOnThings, kOnPods}, {kOnThings}}).value(), 1);
  EXPECT_EQ(server_.requests.size(), 3);
}

TEST_F(FinalizersTest, FailsIfEveryGroupIsForbidden) {
  server_.ThenRefuse(403, "Forbidden");
  server_.ThenRefuse(403, "Forbidden");
  EXPECT_EQ(kube::HttpCode(Remove({{kOnThings}, {kOnThings}}).status()), 403);
}

TEST_F(FinalizersTest, ForbiddenPodsAreAnErrorThoughOtherGroupsAreReleased) {
  server_.ThenRefuse(403, "Forbidden");
  ThenHoldsOne();
  EXPECT_EQ(kube::HttpCode(Remove({{kOnPods}, {kOnThings}}).status()), 403);
  EXPECT_EQ(server_.requests.size(), 3);
}

TEST_F(FinalizersTest, AMissingCrdOrAnOptionalKindCountsAsNone) {
  server_.ThenRefuse(404, "NotFound");
  server_.ThenRefuse(403, "Forbidden");
  EXPECT_EQ(Remove({{kOnThings, kOptional}}).value(), 0);
}

}  // namespace
}  // namespace spark_operator::release
