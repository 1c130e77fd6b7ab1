# Generated from helm/spark-operator by `./dev kustomize`. Change it in an overlay.
apiVersion: v1
kind: Namespace
metadata:
  name: spark-operator
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: spark-operator
  namespace: spark-operator
  labels:
    app.kubernetes.io/component: operator-rbac
    app.kubernetes.io/name: spark-kubernetes-operator
    app.kubernetes.io/version: 0.1.0
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: spark-operator-clusterrole
  labels:
    app.kubernetes.io/component: operator-rbac
    app.kubernetes.io/name: spark-kubernetes-operator
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - ''
  resources:
  - pods
  - services
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - ''
  resources:
  - configmaps
  - persistentvolumeclaims
  verbs:
  - get
  - list
  - create
  - patch
  - delete
- apiGroups:
  - ''
  resources:
  - events
  verbs:
  - get
  - list
  - create
  - patch
- apiGroups:
  - ''
  resources:
  - pods/log
  verbs:
  - get
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  verbs:
  - get
  - list
  - create
  - patch
  - delete
- apiGroups:
  - networking.k8s.io
  resources:
  - networkpolicies
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - scheduling.volcano.sh
  resources:
  - podgroups
  verbs:
  - get
  - list
  - create
  - patch
  - delete
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - spark.apache.org
  resources:
  - sparkapplications
  verbs:
  - get
  - list
  - watch
  - patch
  - delete
- apiGroups:
  - spark.apache.org
  resources:
  - sparkclusters
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - spark.apache.org
  resources:
  - sparkapplications/status
  - sparkclusters/status
  verbs:
  - patch
- apiGroups:
  - spark.apache.org
  resources:
  - sparkapplications/finalizers
  - sparkclusters/finalizers
  verbs:
  - update
- apiGroups:
  - gateway.networking.k8s.io
  resources:
  - httproutes
  - grpcroutes
  verbs:
  - get
  - list
  - create
  - patch
  - delete
- apiGroups:
  - apps
  resources:
  - statefulsets
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - autoscaling
  resources:
  - horizontalpodautoscalers
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - ''
  resources:
  - nodes
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: spark-operator-clusterrolebinding
  labels:
    app.kubernetes.io/component: operator-rbac
    app.kubernetes.io/name: spark-kubernetes-operator
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: spark-operator-clusterrole
subjects:
- kind: ServiceAccount
  name: spark-operator
  namespace: spark-operator
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: spark-kubernetes-operator
  namespace: spark-operator
  labels:
    app.kubernetes.io/component: operator-deployment
    app.kubernetes.io/name: spark-kubernetes-operator
    app.kubernetes.io/version: 0.1.0
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/component: operator-deployment
      app.kubernetes.io/name: spark-kubernetes-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/component: operator-deployment
        app.kubernetes.io/name: spark-kubernetes-operator
        spark-role: operator
        spark.operator/scope: e3b0c44298fc1c14
      annotations:
        kubectl.kubernetes.io/default-container: spark-kubernetes-operator
    spec:
      serviceAccountName: spark-operator
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: true
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      containers:
      - name: spark-kubernetes-operator
        image: spark-operator:0.1.0
        imagePullPolicy: IfNotPresent
        args:
        - run
        - --config
        - /opt/spark-operator/conf/spark-operator.properties
        env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        ports:
        - name: probe-port
          containerPort: 19091
        - name: metrics-port
          containerPort: 19090
        livenessProbe:
          httpGet:
            port: probe-port
            path: /healthz
          failureThreshold: 3
          periodSeconds: 10
          timeoutSeconds: 3
        readinessProbe:
          httpGet:
            port: probe-port
            path: /readyz
          failureThreshold: 2
          periodSeconds: 5
          timeoutSeconds: 3
        startupProbe:
          httpGet:
            port: probe-port
            path: /healthz
          failureThreshold: 60
          periodSeconds: 1
          timeoutSeconds: 3
        resources:
          requests:
            cpu: 20m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /opt/spark-operator/conf
          name: spark-operator-config-volume
          readOnly: true
      volumes:
      - configMap:
          name: spark-kubernetes-operator-configuration
        name: spark-operator-config-volume
