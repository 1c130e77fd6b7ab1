{{- /* An admitted Workload holds quota in its queue, so the job may change queues only while it runs nothing. */ -}}
{{- if and (include "spark-operator.makesKueueObjects" .) (include "spark-operator.hasAdmissionPolicies" .) -}}
{{- $rbac := .Values.operatorRbac -}}
{{- $name := print .Release.Name "-spark-kueue-queue-name" -}}
{{- $meta := dict "root" . "name" $name "component" "operator-rbac" "labels" $rbac.labels "annotations" $rbac.annotations -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "spark-operator.metadata" $meta }}
spec:
  matchConstraints:
    resourceRules:
      - operations: [UPDATE]
        apiGroups: [spark.apache.org]
        apiVersions: ["*"]
        resources: [sparkapplications, sparkclusters]
    {{- with include "spark-operator.fixedScope" (include "spark-operator.effective" . | fromJson) }}
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: In, values: {{ splitList "," . | toJson }}}
    {{- end }}
  matchConditions:
    - name: queue-changes
      expression: >-
        object.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') !=
        oldObject.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('')
  validations:
    - expression: >-
        oldObject.?status.?currentState.?currentStateSummary.orValue('Submitted')
        in ['Submitted', 'ScheduledToRestart', 'Suspended']
      reason: Forbidden
      message: >-
        The label kueue.x-k8s.io/queue-name cannot change once the job has started.
        Set spec.suspend, wait for the state Suspended, and change it then.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "spark-operator.metadata" $meta }}
spec:
  policyName: {{ $name | quote }}
  validationActions: [Deny]
{{- end }}
