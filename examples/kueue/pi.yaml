# Spark Pi, which starts once Kueue has admitted it. It needs the LocalQueue "spark" of queue.yaml.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: admitted-pi
  labels:
    kueue.x-k8s.io/queue-name: spark
spec:
  runtimeVersions:
    sparkVersion: "4.1.2"
  pyFiles: local:///opt/spark/examples/src/main/python/pi.py
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
    spark.executor.instances: "1"
    spark.kubernetes.driver.request.cores: 200m
    spark.kubernetes.executor.request.cores: 200m
