# A script that is in no image. `kubectl spark submit ./count.py` makes such a pair by itself.
apiVersion: v1
kind: ConfigMap
metadata:
  name: count-files
data:
  count.py: |
    from pyspark.sql import SparkSession

    print("Counted", SparkSession.builder.getOrCreate().range(1000).count())
---
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: count
spec:
  pyFiles: file:///opt/spark/submitted/count.py
  runtimeVersions: {sparkVersion: 4.1.2}
  sparkConf:
    spark.operator.submittedFiles: count-files
    spark.executor.instances: "1"
    spark.kubernetes.container.image: apache/spark:4.1.2
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
