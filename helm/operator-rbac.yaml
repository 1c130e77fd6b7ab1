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
  # Here and for the other objects of a driver, list and patch give restored ones their owner back.
  # They also expire and update the ConfigMaps of sizing histories.
  - apiGroups: [""]
    resources: [configmaps, persistentvolumeclaims]
    verbs: [get, list, create, patch, delete]
  # A list tells why a driver's volume cannot be mounted.
  - apiGroups: [""]
    resources: [events]
    verbs: [get, list, create, patch]
  # The cause of a failure, and the log that is kept. Without it, jobs run as before and go without both.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  # Confirms that a silent driver's node is lost. Without it, the pod alone tells.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get]

  # Only for applications that ask for them.
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, create, patch, delete]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes, grpcroutes]
    verbs: [get, list, create, patch, delete]
  - apiGroups: [scheduling.volcano.sh]
    resources: [podgroups]
    verbs: [get, list, create, patch, delete]

  # For executors and for SparkClusters. Only the latter's are watched.
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, patch, delete]

  # Only for SparkClusters. Some clusters let only those who may delete an object give it its owner back.
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]

  # Only for Kubeflow's API: kube-scheduler's pod groups, executor.memoryLimit, the sidecars of Airflow's
  # drivers and the quota check, in that order.
  - apiGroups: [scheduling.x-k8s.io]
    resources: [podgroups]
    verbs: [get, list, create, patch, delete]
  - apiGroups: [""]
    resources: [pods/resize, pods/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [resourcequotas]
    verbs: [list]

  # Only with policies.enabled. ClusterSparkPolicies need a ClusterRoleBinding, and one with a namespaceSelector also
  # needs list and watch on namespaces, which this role leaves out.
  - apiGroups: [spark.operator]
    resources: [sparkpolicies, clustersparkpolicies]
    verbs: [get, list, watch]
  - apiGroups: [spark.operator]
    resources: [sparkpolicies/status, clustersparkpolicies/status]
    verbs: [patch]

  # Only with kueue.enabled. The last two rules are for kinds without a namespace, so they need a ClusterRoleBinding.
  - apiGroups: [kueue.x-k8s.io]
    resources: [workloads]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [kueue.x-k8s.io]
    resources: [workloads/status]
    verbs: [patch]
  - apiGroups: [kueue.x-k8s.io]
    resources: [resourceflavors, workloadpriorityclasses]
    verbs: [get]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [get, list]
