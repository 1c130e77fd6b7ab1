{{/*
A hook that runs `spark-operator release`, with rights that go when it has. Takes root, event, namespaces, and
after: the label selector, as text, of the pods that must have ended first.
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
{{- if not (or $rbac.clusterRoleBinding.create (has "*" $namespaces) (has .Release.Namespace $namespaces)) }}
  {{- $_ := set $meta "namespace" .Release.Namespace }}
  {{- include "spark-operator.grant" (set $grant "rules" (include "spark-operator.awaitRules" .)) }}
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
    metadata: {{- include "spark-operator.hookPodMetadata" (dict "root" . "component" "operator-release") | nindent 6 }}
    spec:
      serviceAccountName: {{ $name | quote }}
      restartPolicy: Never
      {{- include "spark-operator.placement" . | nindent 6 }}
      {{- with ($pod.affinity).nodeAffinity }}
      affinity:
        nodeAffinity: {{- toYaml . | nindent 10 }}
      {{- end }}
      containers:
        {{- range $index, $namespace := $namespaces }}
        - name: release-{{ $index }}
          image: {{ include "spark-operator.image" $root | quote }}
          imagePullPolicy: {{ $root.Values.image.pullPolicy }}
          {{- /* Helm does not wait for the operator's pods, and one that still ran could put a finalizer back. */}}
          args: {{ concat (ternary (list "release" "-A") (list "release" "-n" $namespace) (eq $namespace "*"))
            (list "--after" (print $root.Release.Namespace ":" $after)) | toJson }}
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

{{/* The labels of the operator's pods, as a selector in text. */}}
{{- define "spark-operator.selectorText" -}}
{{- $terms := list -}}
{{- range $key, $value := include "spark-operator.selector" . | fromYaml -}}
  {{- $terms = append $terms (print $key "=" $value) -}}
{{- end -}}
{{- join "," $terms -}}
{{- end -}}

{{/* The namespaces, between commas, if they are a list that only an upgrade changes. Takes the effective settings. */}}
{{- define "spark-operator.fixedScope" -}}
{{- if not (or .selector .dynamicSource (has "*" .watched)) }}{{ sortAlpha .watched | join "," }}{{ end -}}
{{- end -}}

{{/* The same, short enough for the pods' label. */}}
{{- define "spark-operator.scopeLabel" -}}
{{- include "spark-operator.fixedScope" . | sha256sum | trunc 16 -}}
{{- end -}}
