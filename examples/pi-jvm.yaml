# A JVM job on Spark 3.5, which runs beside newer ones. It is deleted an hour after its end.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: pi-jvm
spec:
  runtimeVersions:
    sparkVersion: "3.5.5"
  mainClass: org.apache.spark.examples.SparkPi
  jars: local:///opt/spark/examples/jars/spark-examples.jar
  driverArgs: ["10"]
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
    spark.executor.instances: "1"
  applicationTolerations:
    ttlAfterStopMillis: 3600000
