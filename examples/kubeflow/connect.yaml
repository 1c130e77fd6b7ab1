# A Spark Connect server, which clients in the namespace reach at sc://shared-server:15002.
apiVersion: sparkoperator.k8s.io/v1alpha1
kind: SparkConnect
metadata:
  name: shared
spec:
  sparkVersion: 4.1.2
  image: apache/spark:4.1.2
  server:
    memory: 768m
    template:
      spec:
        serviceAccountName: spark
        containers:
          - name: spark-kubernetes-driver
  executor:
    instances: 1
    memory: 512m
