#include "operator/spark/submission_keys.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "operator/base/suggest.h"
#include "operator/spark/release.h"

namespace spark_operator::spark {
namespace {

using enum SubmissionKey::Use;

constexpr std::string_view kKubernetes = "spark.kubernetes.";
constexpr std::string_view kOwnConnection = "the operator uses its own connection to the cluster";
constexpr std::string_view kNoCredentials =
    "would put credentials into a Secret of the operator's making; mount your own and use "
    "spark.kubernetes.authenticate.driver.mounted.*";
constexpr std::string_view kRemoteFiles = "`local://` or remote addresses. A file of the operator's is refused";
constexpr std::string_view kOfSpark43 = "Of Spark 4.3, and honoured for every version";
constexpr std::string_view kFromFolder = "Only from the [template folder](submission.md#files)";

constexpr SubmissionKey kKeys[] = {
    {"K.container.image", kSupported, "Required, unless the driver has its own"},
    {"K.driver.container.image", kSupported, "Wins over the above"},
    {"K.container.image.pullPolicy", kSupported, "`IfNotPresent` by default"},
    {"K.container.image.pullSecrets", kSupported, "Names between commas"},
    {"spark.driver.memory", kSupported, "A whole number with `b`, `k`, `m`, `g`, `t` or `p`, or MiB. `1g` by default"},
    {"spark.driver.memoryOverhead", kSupported, "Wins over the factors"},
    {"spark.yarn.driver.memoryOverhead", kSupported, "Its older name"},
    {"spark.driver.memoryOverheadFactor", kSupported, "Wins over the next"},
    {"K.memoryOverheadFactor", kSupported, "0.1 by default, and 0.4 for Python and R"},
    {"spark.driver.minMemoryOverhead", kFromSpark4, "`384m` by default, as always in 3.5"},
    {"spark.driver.cores", kSupported, "The CPU request, unless the next is set"},
    {"K.driver.request.cores", kSupported, "A Kubernetes quantity"},
    {"K.driver.limit.cores", kSupported, "A Kubernetes quantity"},
    {"spark.driver.resource.*", kSupported, "`NAME.amount` and `NAME.vendor` make a limit, as for GPUs"},
    {"spark.app.id", kSupported, "The stem of the objects' names, in every attempt"},
    {"spark.app.name", kSupported, "Becomes the application's name"},
    {"spark.master", kSupported, "Passed to the driver, so it may name a SparkCluster"},
    {"K.namespace", kSupported, "Another than the application's own is replaced, with a warning"},
    {"K.driver.pod.name", kSupported, ""},
    {"K.driver.label.*", kSupported, "With `{{APP_ID}}`. Spark's own labels are refused"},
    {"K.driver.annotation.*", kSupported, "With `{{APP_ID}}`"},
    {"K.node.selector.*", kSupported, ""},
    {"K.driver.node.selector.*", kSupported, "Wins over the above"},
    {"K.scheduler.name", kSupported, ""},
    {"K.driver.scheduler.name", kSupported, "Wins over the above"},
    {"K.authenticate.driver.serviceAccountName", kSupported, ""},
    {"K.authenticate.driver.mounted.*", kSupported, "Passed to the driver"},
    {"K.driverEnv.*", kSupported, ""},
    {"K.driver.secretKeyRef.*", kSupported, "`SECRET:KEY`"},
    {"K.driver.secrets.*", kSupported, "The path at which the Secret is mounted"},
    {"spark.pyspark.python", kSupported, ""},
    {"spark.pyspark.driver.python", kSupported, ""},
    {"K.driver.volumes.*", kSupported, "See [volumes](submission.md#volumes)"},
    {"K.executor.volumes.*", kSupported, "Checked, and passed to the driver"},
    {"K.legacy.useReadWriteOnceAccessMode", kSupported, "For new claims. `true` by default before Spark 4.0"},
    {"spark.local.dir", kSupported, "Unless a volume is named `spark-local-dir-*`"},
    {"K.local.dirs.tmpfs", kSupported, ""},
    {"spark.driver.port", kSupported, "7078 by default"},
    {"spark.driver.blockManager.port", kSupported, "7079 by default"},
    {"spark.blockManager.port", kSupported, "The container's port, unless the above is set"},
    {"spark.ui.port", kSupported, "4040 by default"},
    {"spark.connect.grpc.binding.port", kSupported, "15002 by default. Pod and Service declare it from Spark 4.0"},
    {"K.driver.service.label.*", kSupported, ""},
    {"K.driver.service.annotation.*", kSupported, ""},
    {"K.driver.service.ipFamilyPolicy", kSupported, ""},
    {"K.driver.service.ipFamilies", kSupported, "The cluster's own by default, where Spark has IPv4"},
    {"K.driver.service.publishNotReadyAddresses", kSupported, kOfSpark43},
    {"K.driver.ui.service.enabled", kSupported, "Of Spark 4.3, and honoured for every version. A Service for the UI"},
    {"K.driver.ui.service.type", kSupported, "`ClusterIP` by default, `NodePort` or `LoadBalancer`"},
    {"K.driver.ui.service.name", kSupported, "`ID-ui-svc` by default"},
    {"K.securityContext.allowPrivilegeEscalation", kSupported, kOfSpark43},
    {"K.driver.securityContext.allowPrivilegeEscalation", kSupported, "Wins over the above"},
    {"K.executor.securityContext.allowPrivilegeEscalation", kSupported, "The same for executors"},
    {"K.hadoop.configMapName", kSupported, ""},
    {"K.kerberos.krb5.configMapName", kSupported, ""},
    {"K.kerberos.krb5.path", kSupported, kFromFolder},
    {"K.kerberos.tokenSecret.name", kSupported, "With the next. The operator obtains no tokens itself"},
    {"K.kerberos.tokenSecret.itemKey", kSupported, ""},
    {"spark.kerberos.keytab", kSupported, "`local://`, as from a mounted Secret. A file of the operator's is refused"},
    {"spark.kerberos.principal", kSupported, "Passed to the driver, which logs in"},
    {"spark.jars", kSupported, kRemoteFiles},
    {"spark.files", kSupported, kRemoteFiles},
    {"spark.archives", kSupported, kRemoteFiles},
    {"spark.submit.pyFiles", kSupported, kRemoteFiles},
    {"K.driver.podTemplateFile", kSupported, kFromFolder},
    {"K.executor.podTemplateFile", kSupported, kFromFolder},
    {"K.driver.podTemplateContainerName", kSupported, "Spark's container. The first by default"},
    {"K.driver.pod.featureSteps", kSupported,
     "[Volcano's](submission.md#volcano). Others need JVM code, and are refused"},
    {"K.driver.pod.excludedFeatureSteps", kSupported, "For every Spark version. `BasicDriverFeatureStep` is refused"},
    {"K.scheduler.volcano.podGroupTemplateFile", kSupported, kFromFolder},
    {"K.scheduler.volcano.podGroupTemplateJson", kSupported, "For every Spark version"},

    {"spark.driver.host", kRefused, "is set to the driver's Service, and cannot be chosen"},
    {"spark.driver.bindAddress", kRefused, "is set to the driver pod's address, and cannot be chosen"},
    {"K.authenticate.driver.oauthToken", kRefused, kNoCredentials},
    {"K.authenticate.driver.clientKeyFile", kRefused, kNoCredentials},
    {"K.authenticate.driver.clientCertFile", kRefused, kNoCredentials},
    {"K.authenticate.driver.caCertFile", kRefused, kNoCredentials},

    {"K.authenticate.submission.*", kNoEffect, kOwnConnection},
    {"K.context", kNoEffect, kOwnConnection},
    {"K.submission.connectionTimeout", kNoEffect, kOwnConnection},
    {"K.submission.requestTimeout", kNoEffect, kOwnConnection},
    {"K.submission.waitAppCompletion", kNoEffect, "the operator always follows the driver to its end"},
    {"K.report.interval", kNoEffect, "status is written when it changes"},
    {"K.appKillPodDeletionGracePeriod", kNoEffect, "a deleted driver gets its pod's terminationGracePeriodSeconds"},
    {"K.file.upload.path", kNoEffect, "the operator uploads nothing"},
    {"K.driver.resourceNamePrefix", kNoEffect, "objects are named after spark.app.id"},
    {"K.pyspark.pythonVersion", kNoEffect, "use spark.pyspark.python"},
    {"K.resource.type", kNoEffect, "it follows from the entry point"},
    {"K.submitInDriver", kNoEffect, "it is always true"},
};

// The rest of spark.kubernetes.* in Spark 3.5 to 4.1, and what we know of 4.2 and 4.3.
constexpr std::string_view kReadByTheDriver =
    "allocation.batch.delay allocation.batch.size allocation.driver.readinessTimeout allocation.executor.timeout "
    "allocation.maxPendingPods allocation.maxPendingPodsPerRp allocation.maximum allocation.pods.allocator "
    "allocation.recoveryMode.enabled authenticate.caCertFile authenticate.clientCertFile authenticate.clientKeyFile "
    "authenticate.oauthToken authenticate.oauthTokenFile authenticate.executor.serviceAccountName configMap.maxSize "
    "decommission.script driver.annotateExitException driver.connectionTimeout driver.master "
    "driver.ownPersistentVolumeClaim driver.requestTimeout driver.reusePersistentVolumeClaim "
    "driver.service.deleteOnTermination driver.waitToReusePersistentVolumeClaim dynamicAllocation.deleteGracePeriod "
    "executor.annotation.* executor.apiPollingInterval executor.checkAllContainers executor.container.image "
    "executor.decommissionLabel executor.decommissionLabelValue executor.deleteOnTermination "
    "executor.deletedExecutorsCacheTimeout executor.disableConfigMap executor.enableApiPolling "
    "executor.enableApiWatcher executor.enablePollingWithResourceVersion executor.eventProcessingInterval "
    "executor.label.* executor.limit.cores executor.minTasksPerExecutorBeforeRolling executor.missingPodDetectDelta "
    "executor.node.selector.* executor.pod.excludedFeatureSteps executor.pod.featureSteps executor.podDeletionCost "
    "executor.podNamePrefix executor.podTemplateContainerName executor.pvc.resizeFactor executor.pvc.resizeInterval "
    "executor.pvc.resizeThreshold executor.request.cores executor.resizeFactor executor.resizeInterval "
    "executor.resizeThreshold executor.rollInterval executor.rollPolicy executor.scheduler.name "
    "executor.secretKeyRef.* executor.secrets.* executor.terminationGracePeriodSeconds executor.useDriverPodIP "
    "executorSnapshotsSubscribersShutdownGracePeriod trust.certificates";

// Not read at submission, but set so often that a slip in them is worth catching.
constexpr std::string_view kCommon =
    "spark.executor.instances spark.executor.memory spark.executor.memoryOverhead spark.executor.cores "
    "spark.dynamicAllocation.enabled spark.eventLog.enabled spark.eventLog.dir";

bool Matches(std::string_view pattern, std::string_view key) {
  if (absl::ConsumePrefix(&pattern, "K.") && !absl::ConsumePrefix(&key, kKubernetes)) return false;
  return absl::ConsumeSuffix(&pattern, "*") ? key.starts_with(pattern) : key == pattern;
}

std::vector<std::string> KnownPatterns() {
  std::vector<std::string> patterns = absl::StrSplit(kCommon, ' ');
  for (const SubmissionKey& rule : kKeys) {
    patterns.push_back(absl::StrCat(rule.key.starts_with("K.") ? kKubernetes : "", absl::StripPrefix(rule.key, "K.")));
  }
  for (const std::string_view key : absl::StrSplit(kReadByTheDriver, ' '))
    patterns.push_back(absl::StrCat(kKubernetes, key));
  return patterns;
}

// A pattern's "*" becomes whatever the key has after as many dots.
std::string Completed(std::string_view pattern, std::string_view key) {
  if (!absl::ConsumeSuffix(&pattern, "*")) return std::string(pattern);
  const auto dots = static_cast<int>(std::ranges::count(pattern, '.'));
  const std::vector<std::string_view> parts = absl::StrSplit(key, absl::MaxSplits('.', dots));
  return absl::StrCat(pattern, parts.back());
}

}  // namespace

const SubmissionKey* FindSubmissionKey(std::string_view key) {
  const auto* found = std::ranges::find_if(kKeys, [&](const SubmissionKey& rule) { return Matches(rule.key, key); });
  return found == std::end(kKeys) ? nullptr : found;
}

std::string SuspectKey(std::string_view key, std::string_view spark_version) {
  constexpr size_t kLongestCompared = 200;
  static const std::vector<std::string> kPatterns = KnownPatterns();
  std::vector<std::string> candidates;
  for (const std::string& pattern : kPatterns) {
    if (Matches(pattern, key)) return "";
    if (key.size() <= kLongestCompared) candidates.push_back(Completed(pattern, key));
  }
  // Spark has a thousand other properties, some of them near these.
  const bool complete = key.starts_with(kKubernetes) || !key.starts_with("spark.");
  if (const std::string nearest = Nearest(key, candidates, complete ? 3 : 1); !nearest.empty()) {
    return absl::StrCat("unknown property; did you mean \"", nearest, "\"?");
  }
  if (!key.starts_with("spark.")) return "Spark ignores a property that does not begin with \"spark.\"";
  return complete && IsKnownRelease(spark_version) ? "is no property of Spark 3.5 to 4.1" : "";
}

std::string SubmissionKeyReference() {
  constexpr std::string_view kUses[] = {"Supported", "From 4.0", "No effect", "Refused"};
  std::string text = "| Property | Here | Notes |\n|---|---|---|\n";
  for (const SubmissionKey& rule : kKeys) {
    absl::StrAppend(&text, "| `", rule.key, "` | ", kUses[static_cast<size_t>(rule.use)], " | ", rule.note, " |\n");
  }
  text += "\n## Read only by the running driver\n\nThese need nothing of the operator.\n\n";
  std::string_view separator;
  for (const std::string_view key : absl::StrSplit(kReadByTheDriver, ' ')) {
    absl::StrAppend(&text, std::exchange(separator, ",\n"), "`K.", key, "`");
  }
  return text + "\n";
}

}  // namespace spark_operator::spark
