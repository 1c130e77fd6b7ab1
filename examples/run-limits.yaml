# Fails if it is not done half an hour after its first launch, or once a fourth executor has failed.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: limited
spec:
  runtimeVersions:
    sparkVersion: "4.1.2"
  pyFiles: local:///opt/spark/examples/src/main/python/pi.py
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
  runLimits:
    deadlineSeconds: 1800
    maxExecutorFailures: 3
