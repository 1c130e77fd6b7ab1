# Goes ahead of the waiting applications of a lower priority. The queue exists once the operator has a limit, such as
# spark.kubernetes.operator.queue.maxRunning=5.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: urgent
spec:
  runtimeVersions:
    sparkVersion: "4.1.2"
  pyFiles: local:///opt/spark/examples/src/main/python/pi.py
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
  queuePriority: 10
