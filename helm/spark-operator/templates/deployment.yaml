{{- $pod := .Values.operatorDeployment.operatorPod -}}
{{- $container := $pod.operatorContainer -}}
{{- $effective := include "spark-operator.effective" . | fromJson -}}
{{- $selector := include "spark-operator.selector" . | fromYaml -}}

{{- $env := $container.env | default list -}}
{{- $named := list -}}
{{- range $env }}{{ $named = append $named .name }}{{ end -}}
{{- if not (has "POD_NAME" $named) -}}
  {{- $env = prepend $env (dict "name" "POD_NAME" "valueFrom" (dict "fieldRef" (dict "fieldPath" "metadata.name"))) -}}
{{- end -}}

{{- $mounts := $container.volumeMounts | default list -}}
{{- $volumes := $pod.volumes | default list -}}
{{- $mountPaths := list -}}
{{- range $mounts }}{{ $mountPaths = append $mountPaths (clean .mountPath) }}{{ end -}}
{{- /* A user who mounts something at the dynamic file's place supplies the file. */ -}}
{{- $dynamicFolder := dir $effective.dynamicFile -}}
{{- $supplied := false -}}
{{- range $mountPaths }}{{ $supplied = or $supplied (hasPrefix (print . "/") (print $effective.dynamicFile "/")) }}{{ end -}}
{{- if and (eq (lower $effective.dynamicSource) "file") (not $supplied) -}}
  {{- $name := "spark-operator-dynamic-config-volume" -}}
  {{- $source := dict "name" .Values.operatorConfiguration.dynamicConfig.name "optional" true -}}
  {{- $mounts = prepend $mounts (dict "name" $name "mountPath" $dynamicFolder "readOnly" true) -}}
  {{- $volumes = prepend $volumes (dict "name" $name "configMap" $source) -}}
{{- end -}}
{{- $name := "spark-operator-config-volume" -}}
{{- $mounts = prepend $mounts (dict "name" $name "mountPath" "/opt/spark-operator/conf" "readOnly" true) -}}
{{- $volumes = prepend $volumes (dict "name" $name "configMap" (dict "name" .Values.operatorConfiguration.configMap.name)) -}}
{{- /* Apache's chart has two scratch volumes, which a values file may mount without declaring them. */ -}}
{{- $undeclared := dict -}}
{{- range append ($pod.additionalContainers | default list) $container -}}
  {{- range .volumeMounts }}{{ $_ := set $undeclared .name true }}{{ end -}}
{{- end -}}
{{- range $volumes }}{{ $_ := unset $undeclared .name }}{{ end -}}
{{- range list "logs-volume" "tmp-volume" -}}
  {{- if hasKey $undeclared . }}{{ $volumes = append $volumes (dict "name" . "emptyDir" dict) }}{{ end -}}
{{- end -}}

apiVersion: apps/v1
kind: Deployment
{{ include "spark-operator.metadata" (dict "root" . "name" (include "spark-operator.name" .) "namespace" .Release.Namespace
  "component" "operator-deployment" "ownAnnotations" (dict
    "spark.operator/lock" (include "spark-operator.lock" $effective)
    "spark.operator/namespaces" (include "spark-operator.fixedScope" $effective))) }}
spec:
  replicas: {{ int .Values.operatorDeployment.replicas }}
  strategy: {{- include "spark-operator.strategy" . | nindent 4 }}
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- mergeOverwrite (dict "spark-role" "operator") ($pod.labels | default dict) $selector
        (dict "spark.operator/scope" (include "spark-operator.scopeLabel" $effective)) | toYaml | nindent 8 }}
      annotations: {{- mergeOverwrite
        (dict "kubectl.kubernetes.io/default-container" "spark-kubernetes-operator")
        ($pod.annotations | default dict)
        (dict "checksum/config" (include "spark-operator.properties" . | sha256sum)) | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ .Values.operatorRbac.serviceAccount.name | quote }}
      terminationGracePeriodSeconds: {{ add $effective.stopSeconds 20 }}
      {{- include "spark-operator.placement" . | nindent 6 }}
      {{- with $pod.affinity }}
      affinity: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- if $pod.topologySpreadConstraints }}
      topologySpreadConstraints: {{- toYaml $pod.topologySpreadConstraints | nindent 8 }}
      {{- else if $effective.election }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- toYaml $selector | nindent 14 }}
      {{- end }}
      containers:
        - name: spark-kubernetes-operator
          image: {{ include "spark-operator.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [run, --config, /opt/spark-operator/conf/spark-operator.properties]
          env: {{- toYaml $env | nindent 12 }}
          ports:
            - name: probe-port
              containerPort: {{ int $effective.probePort }}
            - name: metrics-port
              containerPort: {{ int $effective.metricsPort }}
          {{- /* /readyz waits for the caches, and a restart would not fill them sooner. */}}
          {{- range $probe, $path := dict "startupProbe" "/healthz" "livenessProbe" "/healthz" "readinessProbe" "/readyz" }}
          {{ $probe }}:
            httpGet: {port: probe-port, path: {{ $path }}}
            {{- with pick (get $container.probes $probe | default dict)
              "initialDelaySeconds" "periodSeconds" "timeoutSeconds" "failureThreshold" "successThreshold" }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- end }}
          {{- range $field := list "envFrom" "resources" "securityContext" }}
          {{- with get $container $field }}
          {{ $field }}: {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts: {{- toYaml $mounts | nindent 12 }}
        {{- with $pod.additionalContainers }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      volumes: {{- toYaml $volumes | nindent 8 }}
