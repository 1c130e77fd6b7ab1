# Runs on the workers of cluster.yaml, so it starts no executor pods.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: on-cluster
spec:
  runtimeVersions:
    sparkVersion: "4.1.2"
  mainClass: org.apache.spark.examples.SparkPi
  jars: local:///opt/spark/examples/jars/spark-examples.jar
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.master: spark://shared-master-svc:7077
    spark.cores.max: "1"
    # These are on by default, and a standalone cluster would need a shared secret for them.
    spark.authenticate: "false"
    spark.io.encryption.enabled: "false"
