# A job that fails in its first attempt and succeeds in its second. Its script comes from a ConfigMap.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: flaky
spec:
  runtimeVersions:
    sparkVersion: "4.1.2"
  mainClass: org.apache.spark.deploy.PythonRunner
  pyFiles: local:///job/flaky.py
  configMapSpecs:
    - name: flaky-script
      data:
        flaky.py: |
          import os
          from pyspark import SparkContext

          if os.environ["SPARK_APPLICATION_ID"].endswith("-0"):
              raise RuntimeError("the first attempt always fails")
          with SparkContext() as spark:
              print("Sum:", spark.range(100).sum())
  driverSpec:
    podTemplateSpec:
      spec:
        containers:
          - volumeMounts: [{name: script, mountPath: /job}]
        volumes:
          - {name: script, configMap: {name: flaky-script}}
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
    spark.executor.instances: "1"
  applicationTolerations:
    restartConfig:
      restartPolicy: OnFailure
      maxRestartAttempts: 2
      restartBackoffMillis: 1000
    resourceRetainPolicy: OnFailure
