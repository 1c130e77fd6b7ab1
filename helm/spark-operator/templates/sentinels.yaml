{{- $workload := .Values.workloadResources -}}
{{- $everywhere := include "spark-operator.workloadNamespaces" . | fromJsonArray -}}
{{- /* One that was kept would have no use, and would stop a release of another name from making its own. */ -}}
{{- $annotations := omit ($workload.annotations | default dict) "helm.sh/resource-policy" -}}
{{- range $kind, $sentinel := dict "SparkApplication" $workload.sparkApplicationSentinel "SparkCluster" $workload.sparkClusterSentinel }}
{{- if and $.Values.apis.apache.enable $sentinel.create }}
{{- /*
Helm refuses a manifest with a kind that is not served yet, so beside its CRD a sentinel comes as a hook.
It is marked as the release's, and the next upgrade takes it over.
*/}}
{{- $hook := dict }}
{{- if not ($.Capabilities.APIVersions.Has (print "spark.apache.org/v1/" $kind)) }}
  {{- $hook = dict "helm.sh/hook" "post-install,post-upgrade"
    "meta.helm.sh/release-name" $.Release.Name "meta.helm.sh/release-namespace" $.Release.Namespace }}
{{- end }}
{{- range ($sentinel.sentinelNamespaces).data | default $everywhere | uniq }}
---
apiVersion: spark.apache.org/v1
kind: {{ $kind }}
{{ include "spark-operator.metadata" (dict "root" $ "name" $sentinel.name "namespace" . "component" "spark-workload"
  "labels" $workload.labels "ownLabels" (dict "spark.operator/sentinel" "true")
  "annotations" $annotations "ownAnnotations" $hook) }}
{{- /* No sparkConf: the operator writes there, and an upgrade would fight over it. */}}
spec:
  runtimeVersions:
    sparkVersion: dummy
  {{- if eq $kind "SparkCluster" }}
  clusterTolerations:
    instanceConfig: {initWorkers: 0, minWorkers: 0, maxWorkers: 0}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
