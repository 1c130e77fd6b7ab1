# Estimates pi with one executor. It needs the account in helm/workload-rbac.yaml.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: pi
spec:
  runtimeVersions:
    sparkVersion: "4.1.2"
  pyFiles: local:///opt/spark/examples/src/main/python/pi.py
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
    spark.executor.instances: "1"
    # Small enough for a laptop.
    spark.kubernetes.driver.request.cores: 200m
    spark.kubernetes.executor.request.cores: 200m
  applicationTolerations:
    instanceConfig:
      initExecutors: 1
