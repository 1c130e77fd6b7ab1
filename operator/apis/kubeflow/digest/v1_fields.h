// The fields of embedded Kubernetes types that version 1 of the digest counts.
//
// Never edit these lists. Running applications and Connect servers carry digests that were computed from them, and a
// change would rerun or restart those that use the field. docs/design.md says how to add a version.
#pragma once

#include <string_view>
#include <utility>

namespace spark_operator::apis::kubeflow::digest_v1 {

// Each field is NAME:TYPE or NAME:[]TYPE, or just NAME if its whole value counts.

// The fields that hold a Kubernetes type, in the spec, in one of kParents, or in an item of kParentList.
inline constexpr std::string_view kEmbedded =
    "affinity:Affinity dnsConfig:DnsConfig env:[]Variable envFrom:[]VariablesFrom hostAliases:[]HostAlias "
    "ingressTLS:[]IngressTls initContainers:[]Container podSecurityContext:PodSecurityContext "
    "securityContext:SecurityContext service:Service sidecars:[]Container template:PodTemplateSpec "
    "tolerations:[]Toleration volumeMounts:[]VolumeMount volumes:[]Volume";
inline constexpr const char* kParents[] = {"driver", "executor", "server", "sparkUIOptions"};
inline constexpr const char* kParentList = "driverIngressOptions";

inline constexpr std::pair<std::string_view, std::string_view> kTypes[] = {
    {"ObjectMeta",
     "name generateName namespace labels annotations finalizers ownerReferences uid resourceVersion generation "
     "creationTimestamp deletionTimestamp deletionGracePeriodSeconds managedFields selfLink"},
    {"LabelSelector", "matchLabels matchExpressions:[]Requirement"},
    {"Requirement", "key operator values"},
    {"Reference", "name optional"},
    {"KeyReference", "name key optional"},
    {"PodTemplateSpec", "metadata:ObjectMeta spec:PodSpec"},
    {"PodSpec",
     "activeDeadlineSeconds affinity:Affinity automountServiceAccountToken containers:[]Container "
     "dnsConfig:DnsConfig dnsPolicy enableServiceLinks ephemeralContainers hostAliases:[]HostAlias hostIPC "
     "hostNetwork hostPID hostUsers hostname hostnameOverride imagePullSecrets:[]Reference "
     "initContainers:[]Container nodeName nodeSelector os overhead preemptionPolicy priority priorityClassName "
     "readinessGates resourceClaims resources:Resources restartPolicy runtimeClassName schedulerName schedulingGates "
     "securityContext:PodSecurityContext serviceAccount serviceAccountName setHostnameAsFQDN shareProcessNamespace "
     "subdomain terminationGracePeriodSeconds tolerations:[]Toleration topologySpreadConstraints:[]SpreadConstraint "
     "volumes:[]Volume"},
    {"Affinity", "nodeAffinity:NodeAffinity podAffinity:PodAffinity podAntiAffinity:PodAffinity"},
    {"NodeAffinity",
     "requiredDuringSchedulingIgnoredDuringExecution:NodeSelector "
     "preferredDuringSchedulingIgnoredDuringExecution:[]NodePreference"},
    {"NodeSelector", "nodeSelectorTerms:[]NodeTerm"},
    {"NodePreference", "weight preference:NodeTerm"},
    {"NodeTerm", "matchExpressions:[]Requirement matchFields:[]Requirement"},
    {"PodAffinity",
     "requiredDuringSchedulingIgnoredDuringExecution:[]PodTerm "
     "preferredDuringSchedulingIgnoredDuringExecution:[]PodPreference"},
    {"PodPreference", "weight podAffinityTerm:PodTerm"},
    {"PodTerm",
     "labelSelector:LabelSelector matchLabelKeys mismatchLabelKeys namespaceSelector:LabelSelector namespaces "
     "topologyKey"},
    {"DnsConfig", "nameservers options:[]DnsOption searches"},
    {"DnsOption", "name value"},
    {"HostAlias", "hostnames ip"},
    {"Toleration", "effect key operator tolerationSeconds value"},
    {"SpreadConstraint",
     "labelSelector:LabelSelector matchLabelKeys maxSkew minDomains nodeAffinityPolicy nodeTaintsPolicy topologyKey "
     "whenUnsatisfiable"},
    {"PodSecurityContext",
     "appArmorProfile fsGroup fsGroupChangePolicy runAsGroup runAsNonRoot runAsUser seLinuxChangePolicy "
     "seLinuxOptions seccompProfile supplementalGroups supplementalGroupsPolicy sysctls windowsOptions"},
    {"Container",
     "args command env:[]Variable envFrom:[]VariablesFrom image imagePullPolicy lifecycle livenessProbe:Probe name "
     "ports:[]ContainerPort readinessProbe:Probe resizePolicy resources:Resources restartPolicy restartPolicyRules "
     "securityContext:SecurityContext startupProbe:Probe stdin stdinOnce terminationMessagePath "
     "terminationMessagePolicy tty volumeDevices volumeMounts:[]VolumeMount workingDir"},
    {"Variable", "name value valueFrom:VariableSource"},
    {"VariableSource", "configMapKeyRef:KeyReference fieldRef fileKeyRef resourceFieldRef secretKeyRef:KeyReference"},
    {"VariablesFrom", "configMapRef:Reference prefix secretRef:Reference"},
    {"ContainerPort", "containerPort hostIP hostPort name protocol"},
    {"Resources", "claims limits requests"},
    {"Probe",
     "exec failureThreshold grpc httpGet initialDelaySeconds periodSeconds successThreshold tcpSocket "
     "terminationGracePeriodSeconds timeoutSeconds"},
    {"SecurityContext",
     "allowPrivilegeEscalation appArmorProfile capabilities:Capabilities privileged procMount readOnlyRootFilesystem "
     "runAsGroup runAsNonRoot runAsUser seLinuxOptions seccompProfile windowsOptions"},
    {"Capabilities", "add drop"},
    {"VolumeMount", "mountPath mountPropagation name readOnly recursiveReadOnly subPath subPathExpr"},
    {"Volume",
     "name configMap:ConfigMapVolume emptyDir:EmptyDirVolume hostPath:HostPathVolume "
     "persistentVolumeClaim:ClaimVolume secret:SecretVolume awsElasticBlockStore azureDisk azureFile cephfs cinder "
     "csi downwardAPI ephemeral fc flexVolume flocker gcePersistentDisk gitRepo glusterfs image iscsi nfs "
     "photonPersistentDisk portworxVolume projected quobyte rbd scaleIO storageos vsphereVolume"},
    {"ConfigMapVolume", "defaultMode items:[]VolumeItem name optional"},
    {"SecretVolume", "defaultMode items:[]VolumeItem optional secretName"},
    {"VolumeItem", "key mode path"},
    {"EmptyDirVolume", "medium sizeLimit"},
    {"HostPathVolume", "path type"},
    {"ClaimVolume", "claimName readOnly"},
    {"Service", "apiVersion kind metadata:ObjectMeta spec:ServiceSpec status"},
    {"ServiceSpec",
     "allocateLoadBalancerNodePorts clusterIP clusterIPs externalIPs externalName externalTrafficPolicy "
     "healthCheckNodePort internalTrafficPolicy ipFamilies ipFamilyPolicy loadBalancerClass loadBalancerIP "
     "loadBalancerSourceRanges ports:[]ServicePort publishNotReadyAddresses selector sessionAffinity "
     "sessionAffinityConfig trafficDistribution type"},
    {"ServicePort", "appProtocol name nodePort port protocol targetPort"},
    {"IngressTls", "hosts secretName"},
};

}  // namespace spark_operator::apis::kubeflow::digest_v1
