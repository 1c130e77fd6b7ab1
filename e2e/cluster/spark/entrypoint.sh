#!/bin/bash
# The contract of a Spark image: the first argument names the role.
set -eu

case ${1:-} in
  driver)
    exec tini -- "$SPARK_HOME/bin/spark-submit" --deploy-mode client \
      --conf "spark.driver.bindAddress=$SPARK_DRIVER_BIND_ADDRESS" "${@:2}"
    ;;
  executor)
    options=()
    for ((number = 0; ; number++)); do
      variable=SPARK_JAVA_OPT_$number
      [[ -v $variable ]] || break
      options+=("${!variable}")
    done
    exec tini -- java "${options[@]}" "-Xmx$SPARK_EXECUTOR_MEMORY" \
      -cp "${SPARK_CONF_DIR:-}:$SPARK_HOME/jars/*:${SPARK_CLASSPATH:-}" \
      org.apache.spark.scheduler.cluster.k8s.KubernetesExecutorBackend \
      --app-id "$SPARK_APPLICATION_ID" --executor-id "$SPARK_EXECUTOR_ID" --podName "$SPARK_EXECUTOR_POD_NAME" \
      --driver-url "$SPARK_DRIVER_URL" --hostname "$SPARK_EXECUTOR_POD_IP" \
      --cores "$SPARK_EXECUTOR_CORES" --resourceProfileId "$SPARK_RESOURCE_PROFILE_ID"
    ;;
  *) exec "$@" ;;
esac
