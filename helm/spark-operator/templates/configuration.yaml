{{- $static := .Values.operatorConfiguration.configMap -}}
{{- $dynamic := .Values.operatorConfiguration.dynamicConfig -}}
{{- $effective := include "spark-operator.effective" . | fromJson -}}
apiVersion: v1
kind: ConfigMap
data: {{- dict "spark-operator.properties" (include "spark-operator.properties" .) | toYaml | nindent 2 }}
{{ include "spark-operator.metadata" (dict "root" . "name" $static.name "namespace" .Release.Namespace
  "component" "operator-config" "labels" $static.labels "annotations" $static.annotations) }}

{{- if $dynamic.create }}
{{- $data := dict }}
{{- $namespace := $effective.namespace }}
{{- if eq ($effective.dynamicSource | default $dynamic.source | lower) "file" }}
  {{- $namespace = .Release.Namespace }}
  {{- $_ := set $data (base $effective.dynamicFile) (include "spark-operator.toProperties" ($dynamic.data | default dict)) }}
{{- else }}
  {{- range $key, $value := $dynamic.data }}{{ $_ := set $data $key (include "spark-operator.text" $value) }}{{ end }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
data: {{- toYaml $data | nindent 2 }}
{{ include "spark-operator.metadata" (dict "root" . "name" $dynamic.name "namespace" $namespace
  "component" "operator-dynamic-config-overrides" "ownLabels" (dict "app.kubernetes.io/name" $effective.name)
  "annotations" $dynamic.annotations) }}
{{- end }}
