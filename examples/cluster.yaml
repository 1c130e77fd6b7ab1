# A standalone master with one to three workers. The autoscaler measures their CPU against its request.
apiVersion: spark.apache.org/v1
kind: SparkCluster
metadata:
  name: shared
spec:
  runtimeVersions:
    sparkVersion: "4.1.2"
  clusterTolerations:
    instanceConfig:
      initWorkers: 1
      minWorkers: 1
      maxWorkers: 3
  sparkConf:
    spark.kubernetes.container.image: "apache/spark:{{SPARK_VERSION}}"
  workerSpec:
    statefulSetSpec:
      template:
        spec:
          containers:
            - name: worker
              resources:
                requests: {cpu: 500m, memory: 2Gi}
