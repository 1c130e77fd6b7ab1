#include "operator/schema/kubernetes_types.h"

#include <algorithm>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace spark_operator::schema {
namespace {

// Each field is NAME:TYPE, or just NAME for text. []TYPE is a list, {}TYPE a map, and "open" any object.
constexpr std::pair<std::string_view, std::string_view> kTypes[] = {
    {"ObjectMeta",
     "name generateName namespace labels:{}string annotations:{}string finalizers:[]string ownerReferences:[]open uid "
     "resourceVersion generation:integer creationTimestamp deletionTimestamp deletionGracePeriodSeconds:integer "
     "managedFields:[]open selfLink"},
    {"LabelSelector", "matchLabels:{}string matchExpressions:[]Requirement"},
    {"Requirement", "key operator values:[]string"},
    {"Reference", "name optional:boolean"},
    {"KeyReference", "name key optional:boolean"},

    {"PodTemplateSpec", "metadata:ObjectMeta spec:PodSpec"},
    {"PodSpec",
     "activeDeadlineSeconds:integer affinity:Affinity automountServiceAccountToken:boolean containers:[]Container "
     "dnsConfig:DnsConfig dnsPolicy enableServiceLinks:boolean ephemeralContainers:[]open hostAliases:[]HostAlias "
     "hostIPC:boolean hostNetwork:boolean hostPID:boolean hostUsers:boolean hostname hostnameOverride "
     "imagePullSecrets:[]Reference initContainers:[]Container nodeName nodeSelector:{}string os:open "
     "overhead:{}quantity preemptionPolicy priority:integer priorityClassName readinessGates:[]open "
     "resourceClaims:[]open resources:Resources restartPolicy runtimeClassName schedulerName schedulingGates:[]open "
     "securityContext:PodSecurityContext serviceAccount serviceAccountName setHostnameAsFQDN:boolean "
     "shareProcessNamespace:boolean subdomain terminationGracePeriodSeconds:integer tolerations:[]Toleration "
     "topologySpreadConstraints:[]SpreadConstraint volumes:[]Volume"},
    {"Affinity", "nodeAffinity:NodeAffinity podAffinity:PodAffinity podAntiAffinity:PodAffinity"},
    {"NodeAffinity",
     "requiredDuringSchedulingIgnoredDuringExecution:NodeSelector "
     "preferredDuringSchedulingIgnoredDuringExecution:[]NodePreference"},
    {"NodeSelector", "nodeSelectorTerms:[]NodeTerm"},
    {"NodePreference", "weight:integer preference:NodeTerm"},
    {"NodeTerm", "matchExpressions:[]Requirement matchFields:[]Requirement"},
    {"PodAffinity",
     "requiredDuringSchedulingIgnoredDuringExecution:[]PodTerm "
     "preferredDuringSchedulingIgnoredDuringExecution:[]PodPreference"},
    {"PodPreference", "weight:integer podAffinityTerm:PodTerm"},
    {"PodTerm",
     "labelSelector:LabelSelector matchLabelKeys:[]string mismatchLabelKeys:[]string namespaceSelector:LabelSelector "
     "namespaces:[]string topologyKey"},
    {"DnsConfig", "nameservers:[]string options:[]DnsOption searches:[]string"},
    {"DnsOption", "name value"},
    {"HostAlias", "hostnames:[]string ip"},
    {"Toleration", "effect key operator tolerationSeconds:integer value"},
    {"SpreadConstraint",
     "labelSelector:LabelSelector matchLabelKeys:[]string maxSkew:integer minDomains:integer nodeAffinityPolicy "
     "nodeTaintsPolicy topologyKey whenUnsatisfiable"},
    {"PodSecurityContext",
     "appArmorProfile:open fsGroup:integer fsGroupChangePolicy runAsGroup:integer runAsNonRoot:boolean "
     "runAsUser:integer seLinuxChangePolicy seLinuxOptions:open seccompProfile:open supplementalGroups:[]integer "
     "supplementalGroupsPolicy sysctls:[]open windowsOptions:open"},

    {"Container",
     "args:[]string command:[]string env:[]Variable envFrom:[]VariablesFrom image imagePullPolicy lifecycle:open "
     "livenessProbe:Probe name ports:[]ContainerPort readinessProbe:Probe resizePolicy:[]open resources:Resources "
     "restartPolicy restartPolicyRules:[]open securityContext:SecurityContext startupProbe:Probe stdin:boolean "
     "stdinOnce:boolean terminationMessagePath terminationMessagePolicy tty:boolean volumeDevices:[]open "
     "volumeMounts:[]VolumeMount workingDir"},
    {"Variable", "name value valueFrom:VariableSource"},
    {"VariableSource",
     "configMapKeyRef:KeyReference fieldRef:open fileKeyRef:open resourceFieldRef:open secretKeyRef:KeyReference"},
    {"VariablesFrom", "configMapRef:Reference prefix secretRef:Reference"},
    {"ContainerPort", "containerPort:integer hostIP hostPort:integer name protocol"},
    {"Resources", "claims:[]open limits:{}quantity requests:{}quantity"},
    {"Probe",
     "exec:open failureThreshold:integer grpc:open httpGet:open initialDelaySeconds:integer periodSeconds:integer "
     "successThreshold:integer tcpSocket:open terminationGracePeriodSeconds:integer timeoutSeconds:integer"},
    {"SecurityContext",
     "allowPrivilegeEscalation:boolean appArmorProfile:open capabilities:Capabilities privileged:boolean procMount "
     "readOnlyRootFilesystem:boolean runAsGroup:integer runAsNonRoot:boolean runAsUser:integer seLinuxOptions:open "
     "seccompProfile:open windowsOptions:open"},
    {"Capabilities", "add:[]string drop:[]string"},
    {"VolumeMount", "mountPath mountPropagation name readOnly:boolean recursiveReadOnly subPath subPathExpr"},

    {"Volume",
     "name configMap:ConfigMapVolume emptyDir:EmptyDirVolume hostPath:HostPathVolume persistentVolumeClaim:ClaimVolume "
     "secret:SecretVolume awsElasticBlockStore:open azureDisk:open azureFile:open cephfs:open cinder:open csi:open "
     "downwardAPI:open ephemeral:open fc:open flexVolume:open flocker:open gcePersistentDisk:open gitRepo:open "
     "glusterfs:open image:open iscsi:open nfs:open photonPersistentDisk:open portworxVolume:open projected:open "
     "quobyte:open rbd:open scaleIO:open storageos:open vsphereVolume:open"},
    {"ConfigMapVolume", "defaultMode:integer items:[]VolumeItem name optional:boolean"},
    {"SecretVolume", "defaultMode:integer items:[]VolumeItem optional:boolean secretName"},
    {"VolumeItem", "key mode:integer path"},
    {"EmptyDirVolume", "medium sizeLimit:quantity"},
    {"HostPathVolume", "path type"},
    {"ClaimVolume", "claimName readOnly:boolean"},

    {"Service", "apiVersion kind metadata:ObjectMeta spec:ServiceSpec status:open"},
    {"ServiceSpec",
     "allocateLoadBalancerNodePorts:boolean clusterIP clusterIPs:[]string externalIPs:[]string externalName "
     "externalTrafficPolicy healthCheckNodePort:integer internalTrafficPolicy ipFamilies:[]string ipFamilyPolicy "
     "loadBalancerClass loadBalancerIP loadBalancerSourceRanges:[]string ports:[]ServicePort "
     "publishNotReadyAddresses:boolean selector:{}string sessionAffinity sessionAffinityConfig:open "
     "trafficDistribution type"},
    {"ServicePort", "appProtocol name nodePort:integer port:integer protocol targetPort:port"},
    {"IngressSpec", "defaultBackend:open ingressClassName rules:[]IngressRule tls:[]IngressTls"},
    {"IngressRule", "host http:open"},
    {"IngressTls", "hosts:[]string secretName"},
    {"RouteSpec", "hostnames:[]string parentRefs:[]RouteParent rules:[]open useDefaultGateways"},
    {"RouteParent", "group kind name namespace port:integer sectionName"},
    {"PodGroup", "apiVersion kind metadata:ObjectMeta spec:open"},

    {"StatefulSetSpec",
     "minReadySeconds:integer ordinals:open persistentVolumeClaimRetentionPolicy:open podManagementPolicy "
     "replicas:integer revisionHistoryLimit:integer selector:LabelSelector serviceName template:PodTemplateSpec "
     "updateStrategy:open volumeClaimTemplates:[]open"},
    {"HorizontalPodAutoscalerSpec",
     "behavior:open maxReplicas:integer metrics:[]open minReplicas:integer scaleTargetRef:open"},
};

Json Expand(std::string_view type) {
  if (absl::ConsumePrefix(&type, "[]")) return {{"type", "array"}, {"items", Expand(type)}};
  if (absl::ConsumePrefix(&type, "{}")) return {{"type", "object"}, {"additionalProperties", Expand(type)}};
  if (type == "string" || type == "integer" || type == "boolean") return {{"type", type}};
  if (type == "open") return {{"type", "object"}};
  if (type == "quantity") return {{"format", type}};
  if (type == "port") return {{"x-kubernetes-int-or-string", true}};
  const auto* found = std::ranges::find(kTypes, type, &std::pair<std::string_view, std::string_view>::first);
  if (found == std::end(kTypes)) throw std::logic_error("no such type: " + std::string(type));
  Json schema = {{"type", "object"}};
  for (const std::string_view field : absl::StrSplit(found->second, ' ')) {
    const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(field, ':');
    schema["properties"][parts.first] = Expand(parts.second.empty() ? "string" : parts.second);
  }
  return schema;
}

}  // namespace

const Json& KubernetesType(std::string_view name) {
  static std::map<std::string, Json, std::less<>> expanded;
  const auto found = expanded.find(name);
  return found != expanded.end() ? found->second : expanded.emplace(name, Expand(name)).first->second;
}

}  // namespace spark_operator::schema
