{{- $workload := .Values.workloadResources -}}
{{- /* Running drivers need all of this, so no value lets Helm delete it. */ -}}
{{- $meta := dict "root" . "component" "spark-workload" "labels" $workload.labels "annotations" $workload.annotations
  "ownAnnotations" (dict "helm.sh/resource-policy" "keep") -}}
{{- $role := dict "meta" $meta "rules" (include "spark-operator.workloadRules" .) -}}

{{- if $workload.clusterRole.create }}
  {{- $_ := set $meta "name" $workload.clusterRole.name }}
  {{- include "spark-operator.role" $role }}
{{- end }}

{{- range $namespace := include "spark-operator.workloadNamespaces" . | fromJsonArray }}
  {{- /* These two exist already, and Helm refuses to take over what it did not make. */}}
  {{- if and $workload.namespaces.create (not (has $namespace (list $.Release.Namespace "default"))) }}
---
apiVersion: v1
kind: Namespace
{{ include "spark-operator.metadata" (set (unset $meta "namespace") "name" $namespace) }}
  {{- end }}

  {{- $_ := set $meta "namespace" $namespace }}
  {{- if $workload.serviceAccount.create }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "spark-operator.metadata" (set $meta "name" $workload.serviceAccount.name) }}
  {{- end }}

  {{- if $workload.role.create }}
    {{- $_ := set $meta "name" $workload.role.name }}
    {{- include "spark-operator.role" $role }}
  {{- end }}

  {{- if $workload.roleBinding.create }}
    {{- include "spark-operator.binding" (dict
      "meta" (set $meta "name" $workload.roleBinding.name)
      "kind" (ternary "ClusterRole" "Role" $workload.clusterRole.create)
      "role" (ternary $workload.clusterRole.name $workload.role.name $workload.clusterRole.create)
      "account" $workload.serviceAccount.name
      "accountNamespace" $namespace) }}
  {{- end }}
{{- end }}
