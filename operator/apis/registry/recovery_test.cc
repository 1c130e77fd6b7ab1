// Decide must agree with itself whether status is kept as it is, or encoded, pruned by the CRD and decoded.

#include <set>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "operator/apis/registry/registry.h"
#include "steps/application/testing/world.h"

namespace spark_operator::apis {
namespace {

using Fields = std::set<std::string, std::less<>>;

// The fields of status that the upstream CRDs keep. Apache's also prunes `reason` from each entry of its history.
const Fields kUpstreamStatus = {"currentState",           "stateTransitionHistory", "currentAttemptSummary",
                                "previousAttemptSummary", "applicationState",       "driverInfo",
                                "executionAttempts",      "executorState",          "lastSubmissionAttemptTime",
                                "sparkApplicationId",     "submissionAttempts",     "submissionID",
                                "terminationTime"};

Json Pruned(Json status) {
  std::erase_if(status.get_ref<Json::object_t&>(),
                [](const auto& field) { return !kUpstreamStatus.contains(field.first); });
  if (!status.contains("currentState")) return status;
  status["currentState"].erase("reason");
  for (Json& entry : status["stateTransitionHistory"]) entry.erase("reason");
  if (At(status, "previousAttemptSummary").contains("stateTransitionHistory")) {
    for (Json& entry : status["previousAttemptSummary"]["stateTransitionHistory"]) entry.erase("reason");
  }
  return status;
}

// Stores status as the API server would.
class EncodedStorage : public steps::StatusStorage {
 public:
  EncodedStorage(const Dialect* dialect, bool prunes) : dialect_(*dialect), prunes_(prunes) {}

  bool Write(const steps::Snapshot& in, const steps::Status& status) override {
    StatusContext context = {.generation = 1, .uid = "u", .now = in.now};
    if (in.driver) context.driver = {.name = in.driver->pod.name};
    const Json wanted = dialect_.EncodeStatus(in.app, status, context, stored_);
    if (wanted.is_null()) return false;
    const Json before = std::exchange(stored_, prunes_ ? Pruned(wanted) : wanted);
    EXPECT_NE(stored_, before) << "a write that changes nothing";
    const JsonFields bulk = dialect_.UnsummarizedFields();
    const StatusSummary whole = dialect_.Summarize(stored_);
    const StatusSummary lean = dialect_.Summarize(ParseJson(Dump(stored_), {&bulk}).value());
    EXPECT_EQ(std::tie(lean.state, lean.attempt, lean.phase), std::tie(whole.state, whole.attempt, whole.phase));
    return true;
  }
  steps::Status Read() const override { return dialect_.DecodeStatus(stored_); }
  std::string Show() const override {
    Json shown = stored_.is_null() ? Json::object() : Pruned(stored_);
    // Without a driver this is the time of a refused launch, which only an encoded status needs to keep.
    if (At(shown, "driverInfo").empty()) shown.erase("lastSubmissionAttemptTime");
    return Dump(shown);
  }

 private:
  const Dialect& dialect_;
  const bool prunes_;
  Json stored_;
};

// Shows users the same, but gives the steps back the very status that they made.
class LosslessStorage : public steps::StatusStorage {
 public:
  explicit LosslessStorage(const Dialect* dialect) : shown_(dialect, /*prunes=*/false) {}

  bool Write(const steps::Snapshot& in, const steps::Status& status) override {
    shown_.Write(in, status);
    return StatusStorage::Write(in, status);
  }
  std::string Show() const override { return shown_.Show(); }

 private:
  EncodedStorage shown_;
};

void ExpectSameLives(const Dialect& dialect, bool prunes) {
  using enum steps::WorldOptions::Policies;
  const bool reruns = dialect.DecodeSpec(Json::object())->policy().on_edit == steps::OnEdit::kRerun;
  // A pruning CRD also prunes retryPolicy and runLimits, and may lose the time of a refused launch's first try.
  const steps::WorldOptions options = {.policies = reruns ? kTotalRestartsAndReruns : kConsecutiveRestarts,
                                       .has_run_policy = !prunes,
                                       .crash_forgets_failed_launches = !prunes};
  for (uint64_t life = 0; life < 20 * steps::kLivesFactor && !testing::Test::HasFailure(); ++life) {
    SCOPED_TRACE(testing::Message() << dialect.names().api_version << ", life " << life);
    const uint64_t seed = life + (static_cast<uint64_t>(GTEST_FLAG_GET(random_seed)) << 32);
    LosslessStorage lossless(&dialect);
    EncodedStorage encoded(&dialect, prunes);
    const std::vector<std::string> want = steps::World(seed, options, &lossless).Live();
    const std::vector<std::string> got = steps::World(seed, options, &encoded).Live();
    const auto [wanted, found] = std::ranges::mismatch(want, got);
    ASSERT_EQ(wanted == want.end() ? "the end" : *wanted, found == got.end() ? "the end" : *found)
        << "after " << (wanted == want.begin() ? "nothing" : wanted[-1]);
  }
}

TEST(Property, DecideAgreesAfterEncodeAndDecode) {
  for (const ApiGroup& group : ApiGroups({})) ExpectSameLives(*group.applications()->dialect, /*prunes=*/false);
}

TEST(Property, DecideAgreesAfterEncodePruneAndDecode) {
  for (const ApiGroup& group : ApiGroups({})) ExpectSameLives(*group.applications()->dialect, /*prunes=*/true);
}

}  // namespace
}  // namespace spark_operator::apis
