#include "operator/spark/driver.h"

#include <gmock/gmock.h>

#include "operator/base/properties.h"
#include "operator/base/yaml.h"

namespace spark_operator::spark {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

const std::string kDriver = "spark.kubernetes.driver.";

Submission Job(StringMap conf = {}, Language language = Language::kJvm, const std::string& driver_template = "") {
  conf.emplace("spark.kubernetes.container.image", "spark:4");
  return {.ns = "team",
          .app_id = "pi-0",
          .owner_uid = "uid",
          .spark_version = "4.1.2",
          .conf = Conf(std::move(conf), "conf"),
          .language = language,
          .main_resource = "local:///app",
          .main_class = "Main",
          .driver_template = {ParseYaml(driver_template).value(), "template"}};
}

Json Container(const Submission& job) { return BuildDriver(job).value().pod["spec"]["containers"].back(); }

Json Named(const Json& list, const std::string& name) {
  for (const Json& item : list) {
    if (At(item, "name") == name || At(item, "metadata", "name") == name) return item;
  }
  return nullptr;
}

StringMap Properties(const DriverObjects& objects) {
  return ReadProperties(Text(At(objects.companions.back(), "data", "spark.properties"))).value();
}

TEST(Driver, IsAPodAServiceAndAConfigMapThatFindEachOther) {
  DriverObjects objects = BuildDriver(Job({{"spark.note", " a\nb=数"}})).value();
  Json service = Named(objects.companions, "pi-0-driver-svc");
  EXPECT_EQ(objects.companions.size(), 2);
  EXPECT_EQ(objects.pod["metadata"]["name"], "pi-0-driver");
  EXPECT_EQ(service["spec"]["selector"], objects.pod["metadata"]["labels"]);
  EXPECT_EQ(service["metadata"]["namespace"], "team");
  EXPECT_EQ(Named(objects.pod["spec"]["volumes"], "spark-conf-volume-driver")["configMap"]["name"],
            objects.companions.back()["metadata"]["name"]);
  EXPECT_THAT(Properties(objects), Contains(Pair("spark.driver.host", "pi-0-driver-svc.team.svc")));
  EXPECT_THAT(Properties(objects), Contains(Pair("spark.note", " a\nb=数")));
}

TEST(Driver, PassesArgumentsAsTheyAre) {
  Submission job = Job({{"spark.pyspark.python", "/py"}}, Language::kPython);
  job.arguments = {"a b", ""};
  job.proxy_user = "etl";
  Json container = Container(job);
  EXPECT_THAT(TextList(container["args"]),
              ElementsAre("driver", "--proxy-user", "etl", "--properties-file", "/opt/spark/conf/spark.properties",
                          "--class", "Main", "local:///app", "a b", ""));
  EXPECT_EQ(Named(container["env"], "PYSPARK_DRIVER_PYTHON")["value"], "/py");
}

TEST(Driver, ActsAsItsProxyUser) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "spark"}, {"alice", "alice"}, {"alice@EXAMPLE.COM", "alice"}, {"etl/gateway@EXAMPLE.COM", "etl"}};
  for (const auto& [proxy_user, want] : cases) {
    Submission job = Job();
    job.proxy_user = proxy_user;
    EXPECT_EQ(Named(Container(job)["env"], "SPARK_USER")["value"], want);
  }
}

TEST(Driver, GetsNoOauthToken) {
  const Submission job = Job({{"spark.kubernetes.authenticate.submission.oauthToken", "hunter2"},
                              {"spark.hadoop.store.oauthToken", "hunter2"}});
  const DriverObjects objects = BuildDriver(job).value();
  EXPECT_THAT(Properties(objects), Contains(Pair("spark.hadoop.store.oauthToken", "<present_but_redacted>")));
  EXPECT_FALSE(Dump(objects.companions).contains("hunter2"));
}

TEST(Driver, RefusesConfFilesThatItCannotMount) {
  const auto error = [](StringMap conf) { return std::string(BuildDriver(Job(std::move(conf))).status().message()); };
  EXPECT_THAT(error({{"spark.operator.confFiles", "log4j2.properties"}}), HasSubstr("spark.operator.submittedFiles"));
  for (const char* file : {"../up", "spark.properties"}) {
    EXPECT_THAT(error({{"spark.operator.confFiles", file}, {"spark.operator.submittedFiles", "files"}}),
                HasSubstr("conf[spark.operator.confFiles]: must list"));
  }
}

TEST(Driver, AddsMemoryOverheadAsSparkDoes) {
  const struct {
    StringMap conf;
    Language language;
    const char* want;
  } cases[] = {
      {{}, Language::kJvm, "1408Mi"},
      {{}, Language::kR, "1433Mi"},
      {{{"spark.driver.memory", "10G"}}, Language::kJvm, "11264Mi"},
      {{{"spark.driver.memory", " 600 "}}, Language::kJvm, "984Mi"},
      {{{"spark.driver.memory", "1048575kb"}}, Language::kJvm, "1407Mi"},
      {{{"spark.driver.memoryOverhead", "1g"}}, Language::kPython, "2048Mi"},
      {{{"spark.driver.minMemoryOverhead", "0"}}, Language::kJvm, "1126Mi"},
      {{{"spark.kubernetes.memoryOverheadFactor", "1"}}, Language::kPython, "2048Mi"},
      {{{"spark.kubernetes.memoryOverheadFactor", "1"}, {"spark.driver.memoryOverheadFactor", "0.5"}},
       Language::kJvm,
       "1536Mi"},
  };
  for (const auto& c : cases) EXPECT_EQ(Container(Job(c.conf, c.language))["resources"]["limits"]["memory"], c.want);
}

TEST(Driver, NamesThePropertyThatIsWrongOrRefused) {
  const std::pair<std::string, std::string> cases[] = {
      {"spark.driver.memory", "lots"},
      {"spark.driver.memory", "1.5g"},
      {"spark.driver.memory", "2Gi"},
      {"spark.driver.memory", "-1g"},
      {"spark.driver.memory", "9999999999999999p"},
      {"spark.driver.memoryOverheadFactor", "NaN"},
      {"spark.driver.cores", "0.5"},
      {"spark.ui.port", "70000"},
      {"spark.driver.host", "elsewhere"},
      {"spark.jars", "s3a://b/a.jar, /etc/passwd"},
      {"spark.files", "FILE:///etc/passwd"},
      {"spark.kubernetes.securityContext.allowPrivilegeEscalation", "maybe"},
      {kDriver + "service.publishNotReadyAddresses", "maybe"},
      {"spark.kubernetes.container.image", ""},
      {"spark.kubernetes.container.image.pullPolicy", "always"},
      {"spark.kubernetes.executor.podTemplateFile", "https://example.com/t.yaml"},
      {"spark.kubernetes.executor.volumes.nfs", "x"},
      {kDriver + "request.cores", "half"},
      {kDriver + "limit.cores", ""},
      {kDriver + "pod.name", "Not/Valid"},
      {kDriver + "pod.featureSteps", "com.example.Step"},
      {kDriver + "label.spark-role", "executor"},
      {kDriver + "label.team", "a b"},
      {kDriver + "secretKeyRef.A", "no-key"},
      {kDriver + "label.a b", "c"},
      {kDriver + "annotation.a/b/c", "d"},
      {kDriver + "limit.cores", "500m"},
      {kDriver + "service.label.team", "a b"},
      {kDriver + "service.ipFamilies", "IPv5"},
      {kDriver + "service.ipFamilyPolicy", "Dual"},
      {kDriver + "podTemplateFile", "/etc/passwd"},
      {kDriver + "volumes.bucket.a.mount.path", "/a"},
      {"spark.kubernetes.node.selector.zone", "a b"},
      {"spark.kubernetes.kerberos.krb5.path", "/etc/krb5.conf"},
      {"spark.kubernetes.authenticate.driver.oauthToken", "secret"},
      {"spark.large", std::string(1 << 20, 'x')},
  };
  for (const auto& [key, value] : cases) {
    EXPECT_THAT(BuildDriver(Job({{key, value}})).status().message(), HasSubstr("conf[" + key + "]: ")) << value;
  }
}

TEST(Driver, NamesThePartOfATemplateThatHasTheWrongShape) {
  const std::pair<const char*, const char*> cases[] = {
      {"spec: []", "template.spec: must be an object"},
      {"metadata: {labels: {version: 3}}", "template.metadata.labels[version]: must be text"},
      {"metadata: {namespace: other}", "template.metadata.namespace"},
      {"spec: {containers: {name: a}}", "template.spec.containers: must be a list"},
      {"spec: {containers: [{}, {env: {A: b}}]}", "template.spec.containers[1].env"},
      {"spec: {initContainers: [{securityContext: x}]}", "initContainers[0].securityContext"},
      {"spec: {containers: [{resources: {limits: 1}}]}", "resources.limits"},
  };
  for (const auto& [text, want] : cases) {
    EXPECT_THAT(BuildDriver(Job({}, Language::kJvm, text)).status().message(), HasSubstr(want));
  }
}

TEST(Driver, BuildsOnTheNamedContainerAndPutsItLast) {
  DriverObjects objects = BuildDriver(Job({{kDriver + "podTemplateContainerName", "main"}}, Language::kJvm, R"(spec:
        containers: [{name: a}, {name: main, env: [{name: A}]}, {name: root, securityContext: {privileged: true}}])"))
                              .value();
  Json& containers = objects.pod["spec"]["containers"];
  EXPECT_EQ(objects.container, "main");
  EXPECT_EQ(containers[2]["env"][0]["name"], "A");
  EXPECT_EQ(Dump(containers[0]), R"({"name":"a","securityContext":{"allowPrivilegeEscalation":false}})");
  EXPECT_EQ(Dump(containers[1]["securityContext"]), R"({"privileged":true})");
}

TEST(Driver, ShipsTheExecutorTemplateInAConfigMap) {
  Submission job = Job();
  job.executor_template.content = ParseYaml("metadata: {labels: {a: b}}").value();
  const DriverObjects objects = BuildDriver(job).value();
  EXPECT_EQ(Named(objects.companions, "pi-0-driver-podspec-conf-map")["data"]["podspec-configmap-key"],
            R"({"apiVersion":"v1","kind":"Pod","metadata":{"labels":{"a":"b"}},"spec":{}})");
  EXPECT_THAT(Properties(objects), Contains(Pair("spark.kubernetes.executor.podTemplateFile",
                                                 "/opt/spark/pod-template/pod-spec-template.yml")));
}

TEST(Driver, UsesAnOnDemandClaimAsItsLocalDirectory) {
  const std::string volume = kDriver + "volumes.persistentVolumeClaim.spark-local-dir-x.";
  DriverObjects objects = BuildDriver(Job({{volume + "mount.path", "/scratch"},
                                           {volume + "options.claimName", "OnDemand"},
                                           {volume + "options.storageClass", "fast"},
                                           {volume + "options.sizeLimit", "1Gi"}}))
                              .value();
  EXPECT_EQ(Named(objects.companions, "pi-0-driver-pvc-0")["spec"]["storageClassName"], "fast");
  EXPECT_EQ(Named(objects.pod["spec"]["containers"][0]["env"], "SPARK_LOCAL_DIRS")["value"], "/scratch");
}

TEST(Driver, RefusesCompanionsWhoseNamesAreInvalidOrClash) {
  const std::string volume = kDriver + "volumes.persistentVolumeClaim.a.";
  EXPECT_THAT(
      BuildDriver(Job({{volume + "mount.path", "/a"}, {volume + "options.claimName", "../x"}})).status().message(),
      HasSubstr("options.claimName]: is not a valid name"));
  Submission job = Job();
  job.extra_objects = {BuildDriver(job)->companions.back()};
  EXPECT_EQ(BuildDriver(job)->companions.size(), 2) << "equal ones are one";
  job.extra_objects[0]["data"]["other"] = "";
  EXPECT_THAT(BuildDriver(job).status().message(), HasSubstr("twice for the ConfigMap pi-0-spark-drv-conf-map"));
}

TEST(Driver, CarriesSecretsPlacementAndCustomResources) {
  Json pod = BuildDriver(Job({{kDriver + "secrets.db.prod", "/etc/db"},
                              {kDriver + "secretKeyRef.USER", "db:user"},
                              {kDriver + "annotation.id", "{{APP_ID}}"},
                              {kDriver + "node.selector.zone", "b"},
                              {"spark.kubernetes.node.selector.zone", "a"},
                              {"spark.kubernetes.hadoop.configMapName", "hadoop"},
                              {"spark.driver.resource.gpu.amount", "2"},
                              {"spark.driver.resource.gpu.vendor", "nvidia.com"}}))
                 .value()
                 .pod;
  Json& container = pod["spec"]["containers"][0];
  EXPECT_EQ(pod["metadata"]["annotations"]["id"], "pi-0");
  EXPECT_EQ(pod["spec"]["nodeSelector"]["zone"], "b");
  EXPECT_EQ(pod["spec"]["volumes"][0]["secret"]["secretName"], "db.prod");
  EXPECT_FALSE(Text(pod["spec"]["volumes"][0]["name"]).contains('.'));
  EXPECT_EQ(Named(container["env"], "USER")["valueFrom"]["secretKeyRef"]["key"], "user");
  EXPECT_EQ(Named(container["env"], "HADOOP_CONF_DIR")["value"], "/opt/hadoop/conf");
  EXPECT_EQ(container["resources"]["limits"]["nvidia.com/gpu"], "2");
}

TEST(Driver, FollowsTheReleaseOfSpark) {
  const std::string volume = kDriver + "volumes.hostPath.a.";
  Submission job = Job({{"spark.driver.minMemoryOverhead", "1g"},
                        {volume + "mount.path", "/a"},
                        {volume + "options.path", "/b"},
                        {volume + "options.type", "Directory"}});
  for (const char* version : {"4.0.1", "4.1.2", "v4_2_0", "17.0", "dummy", "", "30"}) {
    job.spark_version = version;
    EXPECT_EQ(Container(job)["ports"].size(), 4) << version;
    EXPECT_EQ(Container(job)["resources"]["limits"]["memory"], "2048Mi") << version;
    EXPECT_THAT(BuildDriver(job)->warnings, ElementsAre()) << version;
  }
  for (const char* version : {"3.5.5", "v3_5_0", "3.1.1-vendor", "3", "2.4.4"}) {
    job.spark_version = version;
    DriverObjects objects = BuildDriver(job).value();
    EXPECT_EQ(Container(job)["ports"].size(), 3) << version;
    EXPECT_EQ(Container(job)["resources"]["limits"]["memory"], "1408Mi") << version;
    EXPECT_EQ(Dump(objects.pod["spec"]["volumes"][0]["hostPath"]), R"({"path":"/b"})");
    EXPECT_THAT(objects.warnings, Contains("conf[" + volume + "options.type]: has no effect before Spark 4.0"));
    EXPECT_EQ(objects.warnings.size(), version[0] == '2' ? 3 : 2) << version;
  }
}

TEST(Driver, WarnsOfWhatItCannotHonour) {
  const std::string volume = kDriver + "volumes.emptyDir.a.";
  Submission job = Job({{"spark.kubernetes.file.upload.path", "s3a://b"},
                        {kDriver + "podTemplateContainerName", "mian"},
                        {volume + "mount.path", "/a"},
                        {volume + "options.sizelimit", "1Gi"}},
                       Language::kJvm, "spec: {containers: [{name: main}]}");
  job.executor_template = {ParseYaml("spec: {nodeSelecter: {}, containers: [{env: [{name: A, value: 1}]}]}").value(),
                           "executor"};
  EXPECT_THAT(BuildDriver(job)->warnings,
              ElementsAre(HasSubstr("upload.path]: has no effect"), HasSubstr("names no container"),
                          HasSubstr("did you mean \"options.sizeLimit\""),
                          HasSubstr("executor.spec.containers[0].env[0].value: must be text"),
                          HasSubstr("executor.spec.nodeSelecter: unknown field")));
}

TEST(Driver, TakesFilesFromTheTemplateReaderOnly) {
  const StringMap files = {{"/t/pod.yaml", "kind: Pod\nspec: {priorityClassName: high}"},
                           {"/t/krb5", "[libdefaults]"},
                           {"/t/bad", "a: [\n"}};
  const TemplateReader reader = [&](const std::string& path) -> absl::StatusOr<std::string> {
    if (!files.contains(path)) return absl::NotFoundError("no such file");
    return Lookup(files, path);
  };
  const std::string key = kDriver + "podTemplateFile";
  DriverObjects objects = BuildDriver(Job({{key, "file:/t/pod.yaml"},
                                           {"spark.kubernetes.executor.podTemplateFile", "/t/pod.yaml"},
                                           {"spark.kubernetes.kerberos.krb5.path", "/t/krb5"}}),
                                      reader)
                              .value();
  EXPECT_EQ(objects.pod["spec"]["priorityClassName"], "high");
  EXPECT_EQ(Named(objects.companions, "pi-0-krb5-file")["data"]["krb5.conf"], "[libdefaults]");
  EXPECT_THAT(Dump(Named(objects.companions, "pi-0-driver-podspec-conf-map")), HasSubstr("priorityClassName"));
  EXPECT_THAT(objects.warnings, ElementsAre());
  EXPECT_THAT(BuildDriver(Job({{key, "/t/bad"}}), reader).status().message(), HasSubstr("podTemplateFile]: line "));
  EXPECT_THAT(BuildDriver(Job({{key, "s3a://t/pod.yaml"}}), reader).status().message(), HasSubstr("would be fetched"));
}

TEST(Driver, GetsVolcanosPodGroupOnlyWithItsStep) {
  StringMap conf = {{"spark.kubernetes.scheduler.volcano.podGroupTemplateJson", R"({"spec": {"queue": "etl"}})"}};
  EXPECT_THAT(BuildDriver(Job(conf))->warnings, ElementsAre(HasSubstr("has no effect unless")));
  conf[kDriver + "pod.featureSteps"] = "org.apache.spark.deploy.k8s.features.VolcanoFeatureStep";
  DriverObjects objects = BuildDriver(Job(conf)).value();
  EXPECT_EQ(Named(objects.companions, "pi-0-podgroup")["spec"]["queue"], "etl");
  EXPECT_EQ(objects.pod["metadata"]["annotations"]["scheduling.k8s.io/group-name"], "pi-0-podgroup");
}

TEST(Release, IsBeforeGoesByMajorAndMinor) {
  for (const char* version : {"4.1.2", "v4_1_0", "4.0.0-preview2", "3.10", "3", "2.4.8"})
    EXPECT_TRUE(IsBefore(version, 4, 2)) << version;
  for (const char* version : {"4.2.0", "4.2.0-preview1", "4.10.0", "4", "5.0", "latest", ""})
    EXPECT_FALSE(IsBefore(version, 4, 2)) << version;
}

TEST(Driver, StaysInItsOwnNamespaceAndSaysSo) {
  const DriverObjects objects = BuildDriver(Job({{"spark.kubernetes.namespace", "other"}})).value();
  EXPECT_THAT(Properties(objects), Contains(Pair("spark.kubernetes.namespace", "team")));
  EXPECT_THAT(objects.warnings, ElementsAre("conf[spark.kubernetes.namespace]: is replaced with team"));
  EXPECT_THAT(BuildDriver(Job({{"spark.kubernetes.namespace", "team"}}))->warnings, ElementsAre());
}

TEST(Driver, GetsTheServicesOfSpark43) {
  StringMap conf = {{kDriver + "service.publishNotReadyAddresses", "true"},
                    {kDriver + "ui.service.enabled", "true"},
                    {kDriver + "ui.service.type", "NodePort"},
                    {"spark.ui.port", "0"}};
  DriverObjects objects = BuildDriver(Job(conf)).value();
  EXPECT_EQ(Named(objects.companions, "pi-0-driver-svc")["spec"]["publishNotReadyAddresses"], true);
  Json ui = Named(objects.companions, "pi-0-ui-svc")["spec"];
  EXPECT_EQ(ui["type"], "NodePort");
  EXPECT_EQ(Dump(ui["ports"]), R"([{"name":"spark-ui","port":4040,"targetPort":4040}])");
  EXPECT_EQ(ui["selector"], objects.pod["metadata"]["labels"]);
  EXPECT_THAT(Properties(objects), Contains(Pair(kDriver + "ui.service.name.internal", "pi-0-ui-svc")));
  conf[kDriver + "ui.service.name"] = "Not.Valid";
  EXPECT_THAT(BuildDriver(Job(conf)).status().message(), HasSubstr("ui.service.name]: "));
  conf["spark.ui.enabled"] = "false";
  EXPECT_THAT(BuildDriver(Job(conf))->warnings, ElementsAre(HasSubstr("ui.service.enabled]: has no effect")));
}

TEST(Driver, TakesPrivilegeEscalationFromTheTemplateAndThenFromProperties) {
  const std::string shared = "spark.kubernetes.securityContext.allowPrivilegeEscalation";
  const auto allows = [](const Submission& job) {
    return Container(job)["securityContext"]["allowPrivilegeEscalation"];
  };
  EXPECT_EQ(allows(Job({{shared, "true"}})), true);
  EXPECT_EQ(allows(Job({{shared, "true"}, {kDriver + "securityContext.allowPrivilegeEscalation", "false"}})), false);
  EXPECT_EQ(allows(Job({{shared, "true"}}, Language::kJvm,
                       "spec: {containers: [{securityContext: {allowPrivilegeEscalation: false}}]}")),
            false);
  Submission job = Job({{shared, "false"}});
  EXPECT_THAT(
      Text(Named(BuildDriver(job)->companions, "pi-0-driver-podspec-conf-map")["data"]["podspec-configmap-key"]),
      HasSubstr(R"("containers":[{"securityContext":{"allowPrivilegeEscalation":false}}])"));
  job.spark_version = "4.3.0";
  EXPECT_EQ(BuildDriver(job)->companions.size(), 2) << "that driver reads the property itself";
}

TEST(Driver, IsolatesItsExecutorsUnlessTheStepIsExcluded) {
  Submission job = Job();
  job.isolates_executors = true;
  EXPECT_EQ(Dump(Named(BuildDriver(job)->companions, "pi-0-policy")["spec"]),
            R"({"ingress":[{"from":[{"podSelector":{"matchLabels":{"spark-app-selector":"pi-0"}}}]}],)"
            R"("podSelector":{"matchLabels":{"spark-app-selector":"pi-0","spark-role":"executor"}}})");
  job.conf.Set(kDriver + "pod.excludedFeatureSteps", "org.apache.spark.deploy.k8s.features.NetworkPolicyFeatureStep");
  EXPECT_TRUE(Named(BuildDriver(job)->companions, "pi-0-policy").is_null());
}

TEST(Driver, HonoursExcludedFeatureSteps) {
  const Submission job =
      Job({{kDriver + "pod.excludedFeatureSteps", "org.apache.spark.deploy.k8s.features.LocalDirsFeatureStep"}});
  EXPECT_TRUE(Named(Container(job)["env"], "SPARK_LOCAL_DIRS").is_null());
}

}  // namespace
}  // namespace spark_operator::spark
