# Spark Pi in Kubeflow's API. It is tried again twice if it fails, and deleted a day after its end.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata:
  name: pi
spec:
  type: Python
  mode: cluster
  sparkVersion: 4.1.2
  image: apache/spark:4.1.2
  mainApplicationFile: local:///opt/spark/examples/src/main/python/pi.py
  restartPolicy: {type: OnFailure, onFailureRetries: 2}
  timeToLiveSeconds: 86400
  driver:
    serviceAccount: spark
    coreRequest: 100m
    memory: 512m
  executor:
    instances: 1
    coreRequest: 100m
    memory: 512m
