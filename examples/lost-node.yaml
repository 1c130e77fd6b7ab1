# Runs again, up to three times, if its driver's node is lost for five minutes. The old driver may still be running.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: resilient
spec:
  runtimeVersions:
    sparkVersion: "4.1.2"
  pyFiles: local:///opt/spark/examples/src/main/python/pi.py
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
  retryPolicy:
    lostNodeSeconds: 300
    disruptionRetries: 3
