# All that the operator needs for both APIs. Bind it cluster-wide, or with a RoleBinding in each watched namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: spark-operator
rules:
  - apiGroups: [spark.apache.org]
    resources: [sparkapplications]
    verbs: [get, list, watch, patch, delete]
  - apiGroups: [spark.apache.org]
    resources: [sparkclusters]
    verbs: [get, list, watch, patch]
  - apiGroups: [spark.apache.org]
    resources: [sparkapplications/status, sparkclusters/status]
    verbs: [patch]
  # For blockOwnerDeletion, where the cluster enforces owner permissions.
  - apiGroups: [spark.apache.org]
    resources: [sparkapplications/finalizers, sparkclusters/finalizers]
    verbs: [update]

  # The same for Kubeflow's API. A schedule creates applications.
  - apiGroups: [sparkoperator.k8s.io]
    resources: [sparkapplications]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [sparkoperator.k8s.io]
    resources: [scheduledsparkapplications, sparkconnects]
    verbs: [get, list, watch, patch]
  - apiGroups: [sparkoperator.k8s.io]
    resources: [sparkapplications/status, scheduledsparkapplications/status, sparkconnects/status]
    verbs: [patch]
  - apiGroups: [sparkoperator.k8s.io]
    resources: [sparkapplications/finalizers, scheduledsparkapplications/finalizers, sparkconnects/finalizers]
    verbs: [update]

  - apiGroups: [""]
    resources: [pods, services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [configmaps, persistentvolumeclaims]
    verbs: [get, create, delete]
  # A list tells why a driver's volume cannot be mounted.
  - apiGroups: [""]
    resources: [events]
    verbs: [get, list, create, patch]

  # Only for applications that ask for them.
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, create, delete]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes, grpcroutes]
    verbs: [get, create, delete]
  - apiGroups: [scheduling.volcano.sh]
    resources: [podgroups]
    verbs: [get, create, delete]

  # Only for SparkClusters.
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]

  # Only for Kubeflow's API: kube-scheduler's pod groups, executor.memoryLimit and the quota check, in that order.
  - apiGroups: [scheduling.x-k8s.io]
    resources: [podgroups]
    verbs: [get, create, delete]
  - apiGroups: [""]
    resources: [pods/resize]
    verbs: [patch]
  - apiGroups: [""]
    resources: [resourcequotas]
    verbs: [list]
