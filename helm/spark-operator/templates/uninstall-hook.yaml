{{- if .Values.uninstallHook.enable -}}
{{- $rbac := .Values.operatorRbac -}}
{{- $effective := include "spark-operator.effective" . | fromJson -}}

{{- /* No further than this operator can have worked: other namespaces may have their own. */ -}}
{{- $namespaces := $effective.watched -}}
{{- if .Values.uninstallHook.namespaces -}}
  {{- $namespaces = uniq .Values.uninstallHook.namespaces -}}
{{- else if and $rbac.roleBinding.create (not $rbac.clusterRoleBinding.create) -}}
  {{- $namespaces = include "spark-operator.workloadNamespaces" . | fromJsonArray -}}
{{- else if or $effective.selector $effective.dynamicSource -}}
  {{- $namespaces = list "*" -}}
{{- end -}}
{{- if has "*" $namespaces }}{{ $namespaces = list "*" }}{{ end -}}

{{- $after := include "spark-operator.selectorText" . -}}
{{ include "spark-operator.releaseHook" (dict "root" . "event" "post-delete" "namespaces" $namespaces "after" $after) }}
{{- end }}
