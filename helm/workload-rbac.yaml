# The account under which a driver creates its executors. Apply it in each namespace that runs jobs.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: spark
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: spark
rules:
  - apiGroups: [""]
    resources: [pods, configmaps, services, persistentvolumeclaims]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  # For spark.kubernetes.allocation.pods.allocator=statefulset or deployment.
  - apiGroups: [apps]
    resources: [statefulsets, deployments]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [apps]
    resources: [statefulsets/scale, deployments/scale]
    verbs: [get, update, patch]
  # For Spark's ExecutorResizePlugin, which does nothing without them.
  - apiGroups: [""]
    resources: [pods/resize]
    verbs: [patch]
  - apiGroups: [metrics.k8s.io]
    resources: [pods]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: spark
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: spark
subjects:
  - kind: ServiceAccount
    name: spark
