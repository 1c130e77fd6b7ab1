{{/*
A hook that runs `spark-operator release`, with rights that go when it has. Takes root, event, namespaces, and
after: the label selector of the pods that must have ended first.
*/}}
{{- define "spark-operator.releaseHook" -}}
{{- $event := .event -}}
{{- $namespaces := .namespaces -}}
{{- $after := .after -}}
{{- with $root := .root -}}
{{- $rbac := .Values.operatorRbac -}}
{{- $pod := .Values.operatorDeployment.operatorPod -}}
{{- $effective := include "spark-operator.effective" . | fromJson -}}
{{- $name := print (include "spark-operator.name" . | trunc 55 | trimSuffix "-") "-release" -}}

{{- $hook := dict "helm.sh/hook" $event "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" -}}
{{- $meta := dict "root" . "name" $name "namespace" .Release.Namespace "component" "operator-release" "ownAnnotations" $hook -}}
apiVersion: v1
kind: ServiceAccount
{{ include "spark-operator.metadata" $meta }}

{{- $_ := set $meta "name" (printf "%s-%s" $name .Release.Namespace) }}
{{- $grant := dict "meta" $meta "rules" (include "spark-operator.releaseRules" $effective)
  "account" $name "accountNamespace" .Release.Namespace }}
{{- /* A Role would fail the hook once its namespace is gone, so it is only for installers without a choice. */}}
{{- range ternary (list "") $namespaces (or $rbac.clusterRoleBinding.create (has "*" $namespaces)) }}
  {{- $_ := set $meta "namespace" . }}
  {{- include "spark-operator.grant" $grant }}
{{- end }}

{{- $_ := set $hook "helm.sh/hook-weight" "1" }}
---
apiVersion: batch/v1
kind: Job
{{ include "spark-operator.metadata" (set (set $meta "name" $name) "namespace" .Release.Namespace) }}
spec:
  backoffLimit: 3
  activeDeadlineSeconds: {{ add $effective.stopSeconds 230 }}
  template:
    metadata:
      labels: {{- mergeOverwrite (dict) ($pod.labels | default dict)
        (dict "app.kubernetes.io/name" (include "spark-operator.name" .) "app.kubernetes.io/component" "operator-release")
        | toYaml | nindent 8 }}
      {{- with $pod.annotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ $name | quote }}
      restartPolicy: Never
      {{- include "spark-operator.placement" . | nindent 6 }}
      affinity:
        {{- with ($pod.affinity).nodeAffinity }}
        nodeAffinity: {{- toYaml . | nindent 10 }}
        {{- end }}
        # Helm does not wait for the operator's pods, and one that still ran could put a finalizer back.
        # With every Linux node in one domain, the scheduler holds this pod until the last of them has ended.
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/os
              labelSelector: {{- toYaml $after | nindent 16 }}
      containers:
        {{- range $index, $namespace := $namespaces }}
        - name: release-{{ $index }}
          image: {{ include "spark-operator.image" $root | quote }}
          imagePullPolicy: {{ $root.Values.image.pullPolicy }}
          args: {{ ternary (list "release" "-A") (list "release" "-n" $namespace) (eq $namespace "*") | toJson }}
          {{- /* Not the operator's requests, which may be sized for a JVM and would add up over the containers. */}}
          resources:
            requests: {cpu: 10m, memory: 16Mi}
            {{- with ($pod.operatorContainer.resources).limits }}
            limits: {{- omit . "ephemeral-storage" | toYaml | nindent 14 }}
            {{- end }}
          {{- with $pod.operatorContainer.securityContext }}
          securityContext: {{- toYaml . | nindent 12 }}
          {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
        {{- end }}
{{- end }}
{{- end -}}

{{/* The namespaces, between commas, if they are a list that only an upgrade changes. Takes the effective settings. */}}
{{- define "spark-operator.fixedScope" -}}
{{- if not (or .selector .dynamicSource (has "*" .watched)) }}{{ sortAlpha .watched | join "," }}{{ end -}}
{{- end -}}

{{/* The same, short enough for the pods' label. */}}
{{- define "spark-operator.scopeLabel" -}}
{{- include "spark-operator.fixedScope" . | sha256sum | trunc 16 -}}
{{- end -}}
