#include "operator/kube/watch_set.h"

#include <gmock/gmock.h>

#include "operator/async/testing.h"
#include "operator/kube/api_error.h"
#include "operator/kube/testing/scripted_transport.h"

namespace spark_operator::kube {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Lists one object in each of the namespaces "a" and "b", refuses whatever `forbidden` is part of, and never
// answers a watch.
class TwoNamespaces : public Transport {
 public:
  explicit TwoNamespaces(const Executor& executor) : never_(executor) {}

  Task<absl::StatusOr<Response>> Send(Request request) override {
    if (request.on_data) co_await never_.Wait();
    if (request.target.contains(forbidden)) co_return Response{403, ScriptedTransport::Refusal(403, "Forbidden")};
    std::string items;
    for (const std::string ns : {"a", "b"}) {
      if (request.target.contains("/namespaces/") && !request.target.contains("/namespaces/" + ns)) continue;
      absl::StrAppend(&items, items.empty() ? "" : ",", R"({"metadata":{"name":"x","namespace":")", ns, "\"}}");
    }
    co_return Response{200, absl::StrCat(R"({"metadata":{"resourceVersion":"1"},"items":[)", items, "]}")};
  }

  std::string forbidden = "nothing";

 private:
  Waiters never_;
};

class WatchSetTest : public testing::Test {
 protected:
  static ObjectPtr View(const Json& json, const Object* /*previous*/) {
    auto object = std::make_shared<Object>();
    object->meta = ReadMeta(json);
    return object;
  }
  Task<void> AfterLists(int count) {
    while (lists_ < count) co_await listed_.Wait();
  }

  EventLoop loop_;
  TwoNamespaces server_{loop_.executor()};
  Client client_{&server_, {}};
  UntypedStore pods_{&client_, kPods, View};
  UntypedStore budgets_{&client_, kBudgets, View};
  Waiters listed_{loop_.executor()};
  int lists_ = 0;
  WatchSet watches_{loop_.executor(), &client_, {{&pods_}, {&budgets_, WatchSet::IfForbidden::kGoOnWithout}}, [this] {
                      ++lists_;
                      listed_.NotifyAll();
                    }};
};

TEST_F(WatchSetTest, ARefusedNamespaceHoldsUpNoOther) {
  server_.forbidden = "/a/";
  watches_.Watch({"a", "b"});
  ON_LOOP(loop_) { co_await AfterLists(4); };
  EXPECT_EQ(HttpCode(watches_.Listed("a")), 403);
  EXPECT_TRUE(watches_.Listed("b").ok());
  EXPECT_FALSE(watches_.Listed("c").ok());
}

TEST_F(WatchSetTest, ARefusedOptionalKindIsNoProblem) {
  server_.forbidden = "budgets";
  watches_.Watch({"a"});
  ON_LOOP(loop_) { co_await AfterLists(2); };
  EXPECT_TRUE(watches_.Listed("a").ok());
  EXPECT_TRUE(watches_.Problem("a").ok());
}

TEST_F(WatchSetTest, NarrowingDropsWhatLiesOutsideAndWideningDropsNothing) {
  watches_.Watch({""});
  ON_LOOP(loop_) { co_await AfterLists(2); };
  EXPECT_THAT(watches_.Watch({"a"}), ElementsAre("b"));
  EXPECT_FALSE(pods_.cache().Get("b/x"));
  EXPECT_THAT(watches_.Watch({""}), IsEmpty());
  EXPECT_TRUE(pods_.cache().Get("a/x"));
}

TEST_F(WatchSetTest, ListingAgainKeepsTheCacheButTrustsItOnlyAfterTheNewList) {
  std::vector<bool> trusted_when_told;
  watches_.Watch({"a"});
  ON_LOOP(loop_) {
    co_await AfterLists(2);
    pods_.cache().SetListener([&](auto*, auto*) { trusted_when_told.push_back(watches_.Listed("a").ok()); });
    watches_.ListAgain();
    EXPECT_FALSE(watches_.Listed("a").ok());
    EXPECT_TRUE(pods_.cache().Get("a/x"));
    co_await AfterLists(4);
  };
  EXPECT_THAT(trusted_when_told, ElementsAre(true));
}

}  // namespace
}  // namespace spark_operator::kube
