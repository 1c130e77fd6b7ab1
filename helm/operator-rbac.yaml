# All that the operator needs. Bind it cluster-wide, or with a RoleBinding in each watched namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: spark-operator
rules:
  - apiGroups: [spark.apache.org]
    resources: [sparkapplications]
    verbs: [get, list, watch, patch, delete]
  - apiGroups: [spark.apache.org]
    resources: [sparkapplications/status]
    verbs: [patch]
  # For blockOwnerDeletion, where the cluster enforces owner permissions.
  - apiGroups: [spark.apache.org]
    resources: [sparkapplications/finalizers]
    verbs: [update]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [configmaps, services, persistentvolumeclaims]
    verbs: [get, create, delete]
