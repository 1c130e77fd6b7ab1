# An aggregation that is written with far more memory than it needs. It is measured, and gets a recommendation.
# docs/cost.md goes on from here.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: sales
spec:
  sizing: {mode: Recommend}
  runtimeVersions:
    sparkVersion: "4.1.2"
  mainClass: org.apache.spark.deploy.PythonRunner
  pyFiles: local:///opt/job/sales.py
  configMapSpecs:
    - name: sales-job
      data:
        sales.py: |
          from pyspark.sql import SparkSession

          spark = SparkSession.builder.getOrCreate()
          sales = spark.range(5_000_000).selectExpr("id % 1000 AS shop", "id % 97 AS amount")
          print("Summed up", len(sales.groupBy("shop").sum("amount").collect()), "shops")
  driverSpec:
    podTemplateSpec:
      spec:
        volumes:
          - {name: job, configMap: {name: sales-job}}
        containers:
          - name: driver
            volumeMounts:
              - {name: job, mountPath: /opt/job}
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
    spark.driver.memory: 1g
    spark.executor.instances: "1"
    spark.executor.memory: 3g
