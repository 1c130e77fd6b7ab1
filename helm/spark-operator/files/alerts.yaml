# Prometheus rules. `namespace`, `job` and `pod` are the operator's own, from the scrape.
groups:
  - name: spark-operator
    rules:
      - alert: SparkOperatorAbsent
        expr: absent(spark_operator_build_info)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No Spark operator is being scraped.
          description: Check that its pods run, and that Prometheus can reach their metrics port.
      - alert: SparkOperatorHasNoLeader
        expr: max by (namespace, job) (spark_operator_leader) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica in {{ $labels.namespace }} reconciles.
          description: Look at the Lease's holder. In forLife mode, a leader's pod on a lost node must be deleted.
      - alert: SparkOperatorUnhealthy
        expr: spark_operator_healthy == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.pod }} fails its liveness check, and has not been restarted."
          description: /healthz and the log name the cause.
      - alert: SparkOperatorRestarting
        expr: changes(process_start_time_seconds[30m]) > 2 and on (namespace, job, pod) spark_operator_build_info
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pod }} keeps restarting."
          description: The last lines of the previous container's log say why.
      - alert: SparkOperatorQueueIsOld
        expr: spark_operator_queue_age_seconds > 120
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A {{ $labels.kind }} has waited over two minutes for a worker.
          description: The API server is slow, or reconciler.parallelism or a request limit is too low.
      - alert: SparkOperatorRequestsFail
        expr: |
          sum by (namespace, job) (rate(spark_operator_api_requests_total{code=~"0|401|403|429|5.."}[5m]))
            / sum by (namespace, job) (rate(spark_operator_api_requests_total[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over a tenth of the operator's requests fail.
          description: spark_operator_api_requests_total has the verbs and codes. A full quota answers 403 too.
      - alert: SparkOperatorCannotWatch
        expr: spark_operator_namespaces_failing{kind=~"(Kubeflow)?SparkApplication"} > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pod }} cannot watch {{ $value }} of its namespaces."
          description: Its log names them. Most likely it lacks rights there.
      - alert: SparkOperatorSettingsRejected
        expr: spark_operator_config_last_reload_successful == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pod }} runs on older settings than it was given."
          description: Its log names the key, or the right that it lacks.
      - alert: SparkLaunchesAreSlow
        expr: |
          histogram_quantile(0.9,
            sum by (namespace, job, le) (rate(spark_operator_launch_latency_seconds_bucket[10m]))) > 60
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One application in ten waits over a minute for its driver pod.
          description: kubectl get sparkapp shows what each waits for.
