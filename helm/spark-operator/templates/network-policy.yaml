{{- $policy := .Values.operatorDeployment.networkPolicy -}}
{{- if include "spark-operator.isOn" $policy -}}
{{- $effective := include "spark-operator.effective" . | fromJson -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "spark-operator.metadata" (dict "root" . "name" (include "spark-operator.name" .)
  "namespace" .Release.Namespace "component" "operator-deployment") }}
spec:
  podSelector:
    matchLabels: {{- include "spark-operator.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    # Open to all, since no selector names the kubelet.
    - ports: [{port: {{ int $effective.probePort }}, protocol: TCP}]
    {{- with $policy.metricsIngress }}
    - ports: [{port: {{ int $effective.metricsPort }}, protocol: TCP}]
      from: {{- toYaml . | nindent 8 }}
    {{- end }}
{{- end }}
