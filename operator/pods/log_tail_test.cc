#include "operator/pods/log_tail.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "observers/log/root_cause.h"
#include "operator/base/files.h"
#include "operator/telemetry/redaction.h"

namespace spark_operator::pods {
namespace {

using observers::RootCause;

// `./dev record-logs` makes these from the jobs in e2e/failures/jobs.
TEST(RecordedLogs, GiveTheirRootCauseInEachVersionAndFormat) {
  using enum RootCause::Kind;
  const struct {
    const char* job;
    int exit_code;
    RootCause::Kind kind;
    const char* begins;
    const char* ends;
  } cases[] = {
      {"syntax_error", 1, kException, "SyntaxError: '(' was never closed", " (syntax_error.py, line 3)"},
      {"missing_import", 1, kException, "ModuleNotFoundError: No module named 'no_such_library'", "py, line 1)"},
      {"unresolved_column", 1, kException, "AnalysisException: [UNRESOLVED_COLUMN.WITH_SUGGESTION]", "py, line 4)"},
      {"failing_udf", 1, kException, "ZeroDivisionError: integer division", " (failing_udf.py, line 6, in rate)"},
      {"missing_jdbc_driver", 1, kException, "java.lang.ClassNotFoundException: org.example.Driver", "py, line 4)"},
      {"caught_then_raise", 1, kException, "RuntimeError: the settings lack a region (caught_then_raise.py, line 13)",
       ", from KeyError: 'region' (caught_then_raise.py, line 11)"},
      {"exit_text", 1, kLastOutput, "only 3 rows arrived", "arrived"},
      {"caught_then_exit_code", 3, kLastOutput, "3 rows", "3 rows"},
      {"driver_heap", 1, kDriverHeapFull, "java.lang.OutOfMemoryError: Java heap space", " (driver_heap.py, line 6)"},
      {"java_cause", 1, kException, "java.io.IOException: the disk is full", "the load failed)"},
      {"java_exit", 3, kLastOutput, "carrying on", "carrying on"},
      {"java_heap", 1, kDriverHeapFull, "java.lang.OutOfMemoryError: Java heap space", "space"},
      {"missing_class", 101, kException, "Failed to load class org.example.Missing.", "Missing."},
  };
  for (const char* version : {"3.5", "4.1", "4.1-json"}) {
    const auto root_cause = [&](const char* job, int exit_code) {
      const std::string log = ReadFile(absl::StrCat("observers/testing/logs/", version, "/", job, ".log")).value();
      return observers::FindRootCause(RedactLog(AsPlainLog(log), {}), exit_code).value_or(RootCause());
    };
    for (const auto& c : cases) {
      const RootCause found = root_cause(c.job, c.exit_code);
      EXPECT_EQ(found.kind, c.kind) << version << " " << c.job;
      EXPECT_THAT(found.text, testing::AllOf(testing::StartsWith(c.begins), testing::EndsWith(c.ends))) << version;
    }
    EXPECT_THAT(root_cause("divide_by_zero", 1).text,
                testing::ContainsRegex("^[a-zA-Z.]*ArithmeticException: .DIVIDE_BY_ZERO.*line 5.$"));
  }
}

TEST(RecordedLogs, GiveTheWordsWithWhichExecutorsAreRefused) {
  for (const char* version : {"3.5", "4.1", "4.1-json"}) {
    const std::string log =
        ReadFile(absl::StrCat("observers/testing/logs/", version, "/executors_refused.log")).value();
    EXPECT_THAT(observers::FindExecutorRefusal(RedactLog(AsPlainLog(log), {})),
                testing::StartsWith("violates PodSecurity \"restricted:latest\": allowPrivilegeEscalation != false"));
  }
}

TEST(AsPlainLog, GivesTheExceptionOfARecordInJson) {
  const std::string plain = AsPlainLog(
      R"({"ts":"2026-01-01T00:00:00Z","level":"ERROR","msg":"a\nb","exception":{"class":"E","msg":"full"},"logger":"L"})");
  EXPECT_THAT(plain, testing::StartsWith("2026-01-01T00:00:00Z ERROR L: a b\n"));
  EXPECT_EQ(observers::FindLastException(plain), "E: full");
}

TEST(LastLines, KeepsWholeLinesWhereItCan) {
  EXPECT_EQ(LastLines("one\ntwo\n", 8), "one\ntwo\n");
  EXPECT_EQ(LastLines("one\ntwo\n", 6), "two\n");
  EXPECT_EQ(LastLines("one\ntwo\n", 4), "two\n");
  EXPECT_EQ(LastLines("one\ntwo\n", 3), "wo\n");
}

TEST(RedactLog, MasksSecretsHoweverAJobPrintsThem) {
  const Json spec = Json::parse(R"({"sparkConf": {"spark.db.password": "from-conf", "spark.x.token.enabled": "true",
      "spark.kubernetes.driver.secrets.keys": "/mnt/keys"}, "driver": {"env": [{"name": "API_TOKEN", "value": "from-env"}]}})");
  const std::pair<const char*, const char*> cases[] = {
      {"cannot log in with from-conf or from-env", "cannot log in with * or *"},
      {"jdbc:x://h?user=a&password=hunter2 failed", "jdbc:x://h?user=a&password=* failed"},
      {"s3a://key:hunter2@bucket/a", "s3a://*@bucket/a"},
      {"{'user': 'a', 'password': 'hunter 2'}", "{'user': 'a', 'password': '*'}"},
      {"[('fs.s3a.secret.key', 'hunter2')]", "[('fs.s3a.secret.key', '*')]"},
      {"connect(token='hunter2')", "connect(token='*')"},
      {"Password: hunter2", "Password: *"},
      {"etl.py --password hunter2 --day 1", "etl.py --password * --day 1"},
      {"true in /mnt/keys", "true in /mnt/keys"},
      {"a.InvalidTokenException: It has expired", "a.InvalidTokenException: It has expired"},
      {"KeyError: 'password'", "KeyError: 'password'"},
      {"caf\xE9", "caf\xEF\xBF\xBD"}};
  for (const auto& [log, want] : cases)
    EXPECT_EQ(absl::StrReplaceAll(RedactLog(log, SecretValues(spec)), {{kRedacted, "*"}}), want);
}

}  // namespace
}  // namespace spark_operator::pods
