# Waits until it is released with: kubectl patch sparkapp/held --type=merge -p '{"spec": {"suspend": false}}'
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: held
spec:
  runtimeVersions:
    sparkVersion: "4.1.2"
  suspend: true
  mainClass: org.apache.spark.examples.SparkPi
  jars: local:///opt/spark/examples/jars/spark-examples.jar
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
