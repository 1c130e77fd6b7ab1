{{/* What the pods compete for, or "none". Takes the effective settings. */}}
{{- define "spark-operator.lock" -}}
{{- if .election }}{{ .election }}/{{ .namespace }}/{{ .lease }}{{ else }}none{{ end -}}
{{- end -}}

{{/* Old and new pods may overlap only if both compete for the same lock. */}}
{{- define "spark-operator.strategy" -}}
{{- $effective := include "spark-operator.effective" . | fromJson -}}
{{- $lock := include "spark-operator.lock" $effective -}}
{{- $before := $lock -}}
{{- with lookup "apps/v1" "Deployment" .Release.Namespace (include "spark-operator.name" .) -}}
  {{- $before = dig "metadata" "annotations" "spark.operator/lock" "none" . -}}
{{- end -}}
{{- $chosen := .Values.operatorDeployment.strategy | default dict -}}
{{- if or (not $effective.election) (ne $before $lock) (eq (get $chosen "type") "Recreate") -}}
type: Recreate
{{- else -}}
{{- /* Both are always written. One that the server filled in would stay, and forbid a later Recreate. */ -}}
{{- $pace := dict "maxSurge" 1 "maxUnavailable" 0 -}}
{{- range $key, $value := $chosen.rollingUpdate }}{{ $_ := set $pace $key $value }}{{ end -}}
{{- if and (has (toString $pace.maxSurge) (list "0" "0%")) (eq (toString $pace.maxUnavailable) "0") -}}
  {{- $_ := set $pace "maxUnavailable" 1 -}}
{{- end -}}
type: RollingUpdate
rollingUpdate: {{- toYaml $pace | nindent 2 }}
{{- end -}}
{{- end -}}
