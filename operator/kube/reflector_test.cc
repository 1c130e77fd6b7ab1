#include "operator/kube/reflector.h"

#include <gmock/gmock.h>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "operator/async/testing.h"
#include "operator/kube/api_error.h"
#include "operator/kube/testing/scripted_transport.h"

namespace spark_operator::kube {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string Pod(std::string_view name, std::string_view version) {
  return absl::StrCat(R"({"metadata":{"namespace":"n","name":")", name, R"(","uid":")", name,
                      R"(","resourceVersion":")", version, "\"}}");
}

std::string Page(std::string_view version, std::string_view token, const std::vector<std::string>& items = {}) {
  return absl::StrCat(R"({"items":[)", absl::StrJoin(items, ","), R"(],"metadata":{"resourceVersion":")", version,
                      R"(","continue":")", token, "\"}}");
}

std::string Event(std::string_view type, std::string_view object) {
  return absl::StrCat(R"({"type":")", type, R"(","object":)", object, "}\n");
}

class ReflectorTest : public testing::Test {
 protected:
  // Plays the script, and returns the requests in short: "list", "list TOKEN", "list unpaged" or "watch VERSION".
  std::vector<std::string> Play() {
    cache_.SetListener([this](const Object* before, const Object* after) {
      changes_.push_back(after ? after->meta.name + "@" + after->meta.version : "-" + before->meta.name);
    });
    ON_LOOP(loop_) {
      Spawn(loop_.executor(), reflector_.Run());
      co_await server_.UntilOverrun();
    };
    std::vector<std::string> summary;
    for (const Request& request : server_.requests) {
      std::map<std::string, std::string> query =
          absl::StrSplit(request.target.substr(request.target.find('?') + 1), absl::ByAnyChar("&="));
      EXPECT_EQ(query["labelSelector"], "a%3Db");
      if (query.contains("watch")) {
        summary.push_back("watch " + query["resourceVersion"]);
        continue;
      }
      EXPECT_FALSE(query.contains("resourceVersion")) << "lists are always consistent";
      summary.push_back(query["limit"] != "500"      ? "list unpaged"
                        : query.contains("continue") ? "list " + query["continue"]
                                                     : "list");
    }
    return summary;
  }

  EventLoop loop_;
  ScriptedTransport server_{loop_.executor()};
  Client client_{&server_, {}};
  Cache cache_;
  int syncs_ = 0;
  Reflector reflector_{&client_, {kPods, "n", "a=b"},  BareView,
                       &cache_,  [this] { ++syncs_; }, Watcher(absl::ZeroDuration())};
  std::vector<std::string> changes_;
};

TEST_F(ReflectorTest, PagesUntilTheTokenIsEmptyThenWatchesFromTheListsVersion) {
  server_.ThenOk(Page("opaque", "t1", {Pod("a", "3")}));
  server_.ThenOk(Page("opaque", "t+2"));
  server_.ThenOk(Page("opaque", "", {Pod("b", "99")}));
  EXPECT_THAT(Play(), ElementsAre("list", "list t1", "list t%2B2", "watch opaque"));
  EXPECT_THAT(changes_, ElementsAre("a@3", "b@99"));
  EXPECT_EQ(syncs_, 1);
}

TEST_F(ReflectorTest, ShowsNothingOfAnIncompleteList) {
  server_.ThenOk(Page("5", "t", {Pod("a", "3")}));
  Play();
  EXPECT_EQ(cache_.size(), 0);
  EXPECT_FALSE(reflector_.synced());
}

TEST_F(ReflectorTest, AnExpiredTokenDiscardsThePagesAndTheSecondGoesUnpaged) {
  for (int i = 0; i < 2; ++i) {
    server_.ThenOk(Page("5", "t", {Pod("stale", "3")}));
    server_.Then(Response{.code = 410, .body = R"({"reason":"Expired","metadata":{"continue":"mixed"}})"});
  }
  server_.ThenOk(Page("9", "", {Pod("a", "8")}));
  EXPECT_THAT(Play(), ElementsAre("list", "list t", "list", "list t", "list unpaged", "watch 9"));
  EXPECT_THAT(changes_, ElementsAre("a@8"));
}

TEST_F(ReflectorTest, AdvancesOnEveryEventWithoutComparingVersions) {
  server_.ThenOk(Page("50", ""));
  server_.ThenOk(Event("ADDED", Pod("a", "z")) + Event("MODIFIED", Pod("a", "7")));
  server_.ThenOk(Event("DELETED", Pod("a", "8")));
  server_.ThenOk(Event("BOOKMARK", Pod("", "20")));
  server_.ThenOk(Event("ADDED", Pod("cut", "21")).substr(0, 40));
  EXPECT_THAT(Play(), ElementsAre("list", "watch 50", "watch 7", "watch 8", "watch 20", "watch 20"));
  EXPECT_THAT(changes_, ElementsAre("a@z", "a@7", "-a"));
}

TEST_F(ReflectorTest, AsksForBookmarksAndKeepsADeadlineJustAfterTheServers) {
  server_.ThenOk(Page("1", ""));
  Play();
  const Request& watch = server_.requests[1];
  EXPECT_THAT(watch.target, HasSubstr("allowWatchBookmarks=true"));
  const absl::Duration asked = absl::Seconds(std::stoi(watch.target.substr(watch.target.find("timeoutSeconds=") + 15)));
  EXPECT_TRUE(asked >= absl::Seconds(300) && asked <= absl::Seconds(600)) << asked;
  EXPECT_TRUE(watch.timeout > asked && watch.timeout < asked + absl::Seconds(15)) << watch.timeout;
}

TEST_F(ReflectorTest, RelistsOnEitherKindOf410AndReportsWhatVanished) {
  server_.ThenOk(Page("1", "", {Pod("a", "1"), Pod("b", "1")}));
  server_.ThenRefuse(410, "Gone");
  server_.ThenOk(Page("2", "", {Pod("b", "1")}));
  server_.ThenOk(Event("ERROR", ScriptedTransport::Refusal(410, "Expired")));
  EXPECT_THAT(Play(), ElementsAre("list", "watch 1", "list", "watch 2", "list"));
  EXPECT_THAT(changes_, ElementsAre("a@1", "b@1", "-a"));
}

TEST_F(ReflectorTest, RelistsWhenAheadOfTheServerOrOnAnUnreadableEvent) {
  server_.ThenOk(Page("1", ""));
  server_.Then(Response{.code = 504, .body = R"({"details":{"causes":[{"reason":"ResourceVersionTooLarge"}]}})"});
  server_.ThenOk(Page("2", ""));
  server_.ThenOk("{garbage\n");
  EXPECT_THAT(Play(), ElementsAre("list", "watch 1", "list", "watch 2", "list"));
}

TEST_F(ReflectorTest, ResumesWithoutRelistingAfterARefusalOr429) {
  server_.ThenOk(Page("1", ""));
  server_.Then(absl::UnavailableError("refused"));
  server_.ThenRefuse(429, "TooManyRequests");
  server_.Then(absl::DeadlineExceededError("silent"));
  EXPECT_THAT(Play(), ElementsAre("list", "watch 1", "watch 1", "watch 1", "watch 1"));
}

TEST_F(ReflectorTest, TestsASilentWatchWithABriefOne) {
  server_.ThenOk(Page("1", ""));
  server_.Then(absl::DeadlineExceededError("silent"));
  server_.ThenOk("");
  EXPECT_THAT(Play(), ElementsAre("list", "watch 1", "watch 1", "watch 1"));
  EXPECT_THAT(server_.requests[2].target, testing::ContainsRegex("timeoutSeconds=5&"));
  EXPECT_THAT(server_.requests[3].target, testing::ContainsRegex("timeoutSeconds=[0-9]{3}&"));
}

TEST_F(ReflectorTest, ListsInPlaceOfDeadWatchesAndThenSaysThatItIsStuck) {
  server_.ThenOk(Page("1", ""));
  server_.Then(absl::DeadlineExceededError("silent"));
  for (const char* version : {"2", "3", "4"}) {
    server_.Then(absl::DeadlineExceededError("silent"));
    server_.ThenOk(Page(version, "", {Pod("a", version)}));
  }
  Play();
  EXPECT_THAT(changes_, ElementsAre("a@2", "a@3", "a@4"));
  EXPECT_THAT(reflector_.Liveness().message(), HasSubstr("the watch of pods in n is stuck"));
}

TEST(Watcher, IsNotStuckOnceItHearsSomethingOrTheServerIsDown) {
  const absl::Status silent = absl::DeadlineExceededError("");
  Watcher stuck;
  stuck.PageArrived("", "1");
  stuck.WatchEnded(silent, {}, 0);
  for (int i = 0; i < 3; ++i) {
    EXPECT_FALSE(stuck.stuck());
    stuck.WatchEnded(silent, {}, 0);
    stuck.PageArrived("", "1");
  }
  ASSERT_TRUE(stuck.stuck());
  Watcher heard = stuck, ended = stuck, down = stuck;
  heard.EventApplied("2");
  ended.WatchEnded(absl::OkStatus(), absl::Seconds(5), 0);
  down.WatchEnded(silent, {}, 0);
  down.ListFailed(silent, 0);
  EXPECT_FALSE(heard.stuck() || ended.stuck() || down.stuck());
}

TEST_F(ReflectorTest, SaysThatTheCrdIsMissing) {
  server_.Then(Response{.code = 404, .body = "404 page not found"});
  EXPECT_THAT(Play(), ElementsAre("list", "list"));
  EXPECT_THAT(reflector_.problem().message(), HasSubstr("is its CRD installed?"));
}

TEST(Watcher, BacksOffFrom800MillisecondsTo30SecondsWithJitter) {
  Watcher watcher;
  watcher.PageArrived("", "1");
  const absl::Status refused = absl::UnavailableError("");
  EXPECT_EQ(watcher.WatchEnded(refused, absl::Seconds(10), 0), absl::Milliseconds(800));
  EXPECT_EQ(watcher.WatchEnded(refused, absl::Seconds(10), 0.5), absl::Milliseconds(2000));
  for (int i = 0; i < 10; ++i) watcher.WatchEnded(refused, {}, 0);
  EXPECT_EQ(watcher.WatchEnded(refused, {}, 1), absl::Seconds(30));
  watcher.EventApplied("2");
  EXPECT_EQ(watcher.WatchEnded(absl::AbortedError(""), {}, 0), absl::Milliseconds(800));
}

TEST(Watcher, AnEmptyWatchIsAFailureOnlyIfItWasShort) {
  Watcher watcher;
  watcher.PageArrived("", "1");
  EXPECT_EQ(watcher.WatchEnded(absl::OkStatus(), absl::Milliseconds(999), 0), absl::Milliseconds(800));
  EXPECT_EQ(watcher.WatchEnded(absl::OkStatus(), absl::Seconds(300), 0), absl::ZeroDuration());
}

}  // namespace
}  // namespace spark_operator::kube
