#include "operator/config/kubeflow_flags.h"

#include <gmock/gmock.h>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "operator/config/config.h"

namespace spark_operator::config {
namespace {

std::string SettingsOf(const char* line) {
  FlagValues flags;
  for (const std::string_view word : absl::StrSplit(line, ' ')) {
    const std::pair<std::string, std::string> flag = absl::StrSplit(word, absl::MaxSplits('=', 1));
    flags[flag.first].push_back(flag.second);
  }
  const absl::StatusOr<FlagSettings> settings = SettingsFromFlags(flags);
  if (!settings.ok()) return std::string(settings.status().message());
  const std::string assigned = absl::StrReplaceAll(absl::StrJoin(settings->assignments, " "), {{kKeyPrefix, ""}});
  return settings->ignored.empty() ? assigned : assigned + "ignored";
}

TEST(KubeflowFlags, BecomeSettings) {
  const std::pair<const char*, const char*> cases[] = {
      {"--namespaces=a,b --namespaces=c", "watchedNamespaces=a,b,c"},
      {"--namespaces=\"\"", "watchedNamespaces=*"},
      {"--namespaces= --namespace-selector=a=b", "watchedNamespaceSelector=a=b"},
      {"--kube-api-qps=2.5", "api.requestsPerSecond=3"},
      {"--leader-election=true --leader-election-lease-duration=1m30s",
       "leaderElection.enabled=true leaderElection.leaseDurationSeconds=90"},
      {"--metrics-bind-address=:8080 --health-probe-bind-address=0", "metrics.port=8080"},
      {"--default-time-to-live-seconds=5 --feature-gates=DefaultTimeToLive=true",
       "kubeflow.defaultTimeToLiveSeconds=5"},
      {"--default-time-to-live-seconds=5", "ignored"},
      {"--feature-gates=PartialRestart=true", "ignored"},
      {"--ingress-url-format=", ""},
      {"--default-service-account=spark", "kubeflow.defaultServiceAccount=spark"},
  };
  for (const auto& [line, want] : cases) EXPECT_EQ(SettingsOf(line), want) << line;
}

TEST(KubeflowFlags, AMistakeNamesTheFlag) {
  for (const std::string line :
       {"--ingress-tls={}", "--metrics-labels=le", "--metrics-job-start-latency-buckets=2,1",
        "--leader-election-retry-period=2", "--feature-gates=A", "--enable-ui-service=maybe"}) {
    EXPECT_THAT(SettingsOf(line.c_str()), testing::StartsWith(line.substr(0, line.find('='))));
  }
}

}  // namespace
}  // namespace spark_operator::config
