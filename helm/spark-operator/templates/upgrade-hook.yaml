{{- /* The new operator never hears of a namespace that an upgrade drops, so it cannot free it. */ -}}
{{- if .Values.uninstallHook.enable -}}
{{- $rbac := .Values.operatorRbac -}}
{{- $effective := include "spark-operator.effective" . | fromJson -}}
{{- $live := lookup "apps/v1" "Deployment" .Release.Namespace (include "spark-operator.name" .) -}}
{{- $dropped := list -}}
{{- if include "spark-operator.fixedScope" $effective -}}
  {{- range dig "metadata" "annotations" "spark.operator/namespaces" "" $live | splitList "," | compact -}}
    {{- if has . $effective.watched -}}
    {{- /* Without cluster-wide rights the hook needs a Role there, and so a namespace that still exists. */ -}}
    {{- else if or $rbac.clusterRoleBinding.create (lookup "rbac.authorization.k8s.io/v1" "RoleBinding" . $rbac.roleBinding.name) -}}
      {{- $dropped = append $dropped . -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- if $dropped -}}
{{- $after := print (include "spark-operator.selectorText" .) ",spark.operator/scope!=" (include "spark-operator.scopeLabel" $effective) -}}
{{ include "spark-operator.releaseHook" (dict "root" . "event" "post-upgrade" "namespaces" $dropped "after" $after) }}
{{- end }}
{{- end }}
