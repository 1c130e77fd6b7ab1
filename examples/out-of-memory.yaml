# Needs more than its 640Mi, is killed for that, and succeeds on a retry with 1280Mi.
# An eviction would use none of its two restarts, and exit code 2 would end it for good.
apiVersion: spark.apache.org/v1
kind: SparkApplication
metadata:
  name: hungry
spec:
  runtimeVersions:
    sparkVersion: "4.1.2"
  mainClass: org.apache.spark.deploy.PythonRunner
  pyFiles: local:///opt/job/hungry.py
  configMapSpecs:
    - name: hungry-job
      data:
        hungry.py: |
          print("Held", len(b"x" * (700 << 20)) >> 20, "MiB")
  driverSpec:
    podTemplateSpec:
      spec:
        volumes:
          - {name: job, configMap: {name: hungry-job}}
        containers:
          - name: driver
            volumeMounts:
              - {name: job, mountPath: /opt/job}
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
    spark.kubernetes.authenticate.driver.serviceAccountName: spark
    spark.driver.memory: 512m
    spark.driver.memoryOverhead: 128m
  retryPolicy:
    outOfMemory: {factor: 2, maxMemory: 4g}
    disruptionRetries: 5
    finalExitCodes: [2]
  applicationTolerations:
    restartConfig: {restartPolicy: OnFailure, maxRestartAttempts: 2, restartBackoffMillis: 1000}
