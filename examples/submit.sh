#!/usr/bin/env bash
# Runs Spark Pi from spark-submit's flags, and exits with its outcome. Further flags go ahead of the jar, as in:
#   examples/submit.sh -n jobs
#   examples/submit.sh --dry-run
exec kubectl spark submit --wait \
  --name spark-pi \
  --class org.apache.spark.examples.SparkPi \
  --num-executors 1 \
  --conf spark.kubernetes.container.image=apache/spark:4.1.2 \
  --conf spark.kubernetes.authenticate.driver.serviceAccountName=spark \
  "$@" \
  local:///opt/spark/examples/jars/spark-examples.jar 2
