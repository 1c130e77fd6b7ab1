{{- $workload := .Values.workloadResources -}}
{{- $everywhere := include "spark-operator.workloadNamespaces" . | fromJsonArray -}}
{{- /* One that was kept would have no use, and would stop a release of another name from making its own. */ -}}
{{- $annotations := omit ($workload.annotations | default dict) "helm.sh/resource-policy" -}}
{{- range $kind, $sentinel := dict "SparkApplication" $workload.sparkApplicationSentinel "SparkCluster" $workload.sparkClusterSentinel }}
{{- if and $.Values.apis.apache.enable $sentinel.create }}
{{- range ($sentinel.sentinelNamespaces).data | default $everywhere | uniq }}
---
apiVersion: spark.apache.org/v1
kind: {{ $kind }}
{{ include "spark-operator.metadata" (dict "root" $ "name" $sentinel.name "namespace" . "component" "spark-workload"
  "labels" $workload.labels "ownLabels" (dict "spark.operator/sentinel" "true") "annotations" $annotations) }}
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
