{{- $name := include "spark-operator.name" . -}}
{{- $meta := dict "root" . "name" $name "namespace" .Release.Namespace "component" "operator-monitoring" -}}

{{- with .Values.monitoring.podMonitor }}
{{- if .create }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
{{ include "spark-operator.metadata" (set $meta "labels" .labels) }}
spec:
  selector:
    matchLabels: {{- include "spark-operator.selector" $ | nindent 6 }}
  podMetricsEndpoints:
    - port: metrics-port
      path: {{ (include "spark-operator.effective" $ | fromJson).metricsPath | quote }}
      {{- with .interval }}
      interval: {{ . | quote }}
      {{- end }}
{{- end }}
{{- end }}

{{- with .Values.monitoring.prometheusRule }}
{{- if .create }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
spec: {{- $.Files.Get "files/alerts.yaml" | required "The chart lacks files/alerts.yaml." | nindent 2 }}
{{ include "spark-operator.metadata" (set $meta "labels" .labels) }}
{{- end }}
{{- end }}

{{- with .Values.monitoring.grafanaDashboard }}
{{- if .create }}
{{- $dashboard := $.Files.Get "files/dashboard.json" | required "The chart lacks files/dashboard.json." }}
{{- $_ := set $meta "labels" (mergeOverwrite (dict "grafana_dashboard" "1") (.labels | default dict)) }}
---
apiVersion: v1
kind: ConfigMap
data: {{- dict (print $name ".json") $dashboard | toYaml | nindent 2 }}
{{ include "spark-operator.metadata" (set (set $meta "name" (print $name "-dashboard")) "annotations" .annotations) }}
{{- end }}
{{- end }}
