#include "operator/telemetry/log.h"

#include <gtest/gtest.h>

#include "absl/strings/str_replace.h"
#include "operator/telemetry/redaction.h"

namespace spark_operator {
namespace {

std::string Line(LogFormat format, LogFields fields) {
  return FormatLogLine(format, absl::UnixEpoch(), LogLevel::kWarning, "launch failed", fields);
}

std::string Short(const std::string& text) { return absl::StrReplaceAll(text, {{"*********(redacted)", "#"}}); }

TEST(Log, UsersTextCannotForgeALineOrAField) {
  EXPECT_EQ(Line(LogFormat::kText, {{"name", "pi"}, {"error", "a\nERROR b=\"c\""}, {"empty", ""}}),
            "1970-01-01T00:00:00.000Z WARN launch failed name=pi error=\"a\\nERROR b=\\\"c\\\"\" empty=\"\"\n");
  EXPECT_EQ(Line(LogFormat::kJson, {{"error", "a\n\",\"level\":\"\xff"}}),
            R"({"time":"1970-01-01T00:00:00.000Z","level":"WARN","message":"launch failed",)"
            "\"error\":\"a\\n\\\",\\\"level\\\":\\\"\uFFFD\"}\n");
}

TEST(Log, ASecretStaysHiddenWhereALongValueIsCut) {
  const std::string error = std::string(2030, '.') + " https://me:hunter2hunter2@host";
  for (const LogFormat format : {LogFormat::kText, LogFormat::kJson}) {
    EXPECT_FALSE(Line(format, {{"error", error}}).contains("hunter"));
  }
}

TEST(Redaction, MasksTheSecretAndNothingElse) {
  const std::pair<const char*, const char*> cases[] = {
      {"a=1 fs.s3a.access.key=AK=IA b=2", "a=1 fs.s3a.access.key=# b=2"},
      {R"(-Ddb.PASSWORD="a \" b" c)", R"(-Ddb.PASSWORD="#" c)"},
      {R"({"token":"t","user":"u", "my-secret": "s"})", R"({"token":"#","user":"u", "my-secret": "#"})"},
      {"s3a://id:p@ss@bucket/a@b", "s3a://#@bucket/a@b"},
      {"Authorization: Bearer abc.def sent", "Authorization: Bearer # sent"},
      {R"(secrets "db" is forbidden)", R"(secrets "db" is forbidden)"},
      {"password=", "password="},
  };
  for (const auto& [text, shown] : cases) EXPECT_EQ(Short(Redact(text)), shown);
}

TEST(Redaction, FollowsTheConfiguredPattern) {
  EXPECT_FALSE(CheckSecretPattern("(").ok());
  SetSecretPattern("pin");
  EXPECT_EQ(Short(Redact("pin=1 PIN=2")), "pin=# PIN=2");
  EXPECT_EQ(Short(RedactSetting("a", "my pin is 1")), "#");
  EXPECT_EQ(RedactSetting("a", "b"), "b");
  SetSecretPattern(kUsualSecretPattern);
}

}  // namespace
}  // namespace spark_operator
