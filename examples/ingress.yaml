# Spark's UI behind an Ingress, for as long as the driver runs.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: with-ui
spec:
  runtimeVersions:
    sparkVersion: "4.1.2"
  mainClass: org.apache.spark.examples.SparkPi
  jars: local:///opt/spark/examples/jars/spark-examples.jar
  driverArgs: ["10000"]
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
  driverServiceIngressList:
    - serviceMetadata: {name: with-ui}
      serviceSpec:
        ports: [{port: 80, targetPort: spark-ui}]
      ingressMetadata: {name: with-ui}
      ingressSpec: {ingressClassName: nginx}
