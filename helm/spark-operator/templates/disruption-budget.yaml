{{- if gt (int .Values.operatorDeployment.replicas) 1 -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "spark-operator.metadata" (dict "root" . "name" (print "spark-kubernetes-operator-pdb-" .Release.Name)
  "namespace" .Release.Namespace "component" "operator-deployment") }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "spark-operator.selector" . | nindent 6 }}
{{- end }}
