# Pod templates for both roles, and scratch space on a claim that lives as long as the driver.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: customised
spec:
  runtimeVersions:
    sparkVersion: "4.1.2"
  mainClass: org.apache.spark.examples.SparkPi
  jars: local:///opt/spark/examples/jars/spark-examples.jar
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
    spark.driver.memory: 2g
    spark.kubernetes.driver.annotation.example.com/run: "{{APP_ID}}"
    spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.mount.path: /scratch
    spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.options.claimName: OnDemand
    spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.options.storageClass: standard
    spark.kubernetes.driver.volumes.persistentVolumeClaim.spark-local-dir-1.options.sizeLimit: 10Gi
  driverSpec:
    podTemplateSpec:
      spec:
        securityContext: {fsGroup: 185}
  executorSpec:
    podTemplateSpec:
      spec:
        tolerations:
          - {key: spot, operator: Exists, effect: NoSchedule}
