# Cannot start until the Secret exists, and says so: kubectl spark status stuck
# kubectl create secret generic credentials lets it go on.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: stuck
spec:
  runtimeVersions:
    sparkVersion: "4.1.2"
  pyFiles: local:///opt/spark/examples/src/main/python/pi.py
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
    spark.kubernetes.driver.secrets.credentials: /etc/credentials
