# Runs at half past two, Berlin time, unless the last run is still going.
apiVersion: sparkoperator.k8s.io/v1beta2
kind: ScheduledSparkApplication
metadata:
  name: nightly
spec:
  schedule: "30 2 * * *"
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  failedRunHistoryLimit: 3
  template:
    type: Scala
    sparkVersion: 4.1.2
    image: apache/spark:4.1.2
    mainClass: org.apache.spark.examples.SparkPi
    mainApplicationFile: local:///opt/spark/examples/jars/spark-examples.jar
    driver:
      serviceAccount: spark
      memory: 512m
    executor:
      instances: 1
      memory: 512m
