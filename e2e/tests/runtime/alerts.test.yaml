# For `promtool test rules`: one operator is well throughout, and the other has every fault.
rule_files: [../../../helm/spark-operator/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - {series: 'spark_operator_build_info{namespace="well",job="j",pod="a"}', values: 1+0x30}
      - {series: 'spark_operator_leader{namespace="well",job="j",pod="a"}', values: 1+0x30}
      - {series: 'spark_operator_leader{namespace="well",job="j",pod="standby"}', values: 0+0x30}
      - {series: 'spark_operator_healthy{namespace="well",job="j",pod="a"}', values: 1+0x30}
      - {series: 'process_start_time_seconds{namespace="well",job="j",pod="a"}', values: 1+0x15 900+0x15}
      - {series: 'process_start_time_seconds{namespace="well",job="other",pod="b"}', values: 0+60x30}
      - {series: 'spark_operator_queue_age_seconds{namespace="well",job="j",pod="a"}', values: 30+0x30}
      - {series: 'spark_operator_api_requests_total{namespace="well",job="j",code="200"}', values: 0+100x30}
      - {series: 'spark_operator_api_requests_total{namespace="well",job="j",code="409"}', values: 0+100x30}
      - {series: 'spark_operator_api_requests_total{namespace="well",job="j",code="500"}', values: 0+1x30}
      - {series: 'spark_operator_namespaces_failing{namespace="well",job="j",kind="SparkCluster"}', values: 1+0x30}
      - {series: 'spark_operator_config_last_reload_successful{namespace="well",job="j"}', values: 1+0x30}
      - {series: 'spark_operator_launch_latency_seconds_bucket{namespace="well",job="j",le="1"}', values: 0+9x30}
      - {series: 'spark_operator_launch_latency_seconds_bucket{namespace="well",job="j",le="+Inf"}', values: 0+9x30}

      - {series: 'spark_operator_build_info{namespace="ill",job="j",pod="a"}', values: 1+0x30}
      - {series: 'spark_operator_leader{namespace="ill",job="j",pod="a"}', values: 0+0x30}
      - {series: 'spark_operator_healthy{namespace="ill",job="j",pod="a"}', values: 0+0x30}
      - {series: 'process_start_time_seconds{namespace="ill",job="j",pod="a"}', values: 0+60x30}
      - {series: 'spark_operator_queue_age_seconds{namespace="ill",job="j",pod="a"}', values: 0+60x30}
      - {series: 'spark_operator_api_requests_total{namespace="ill",job="j",code="200"}', values: 0+100x30}
      - {series: 'spark_operator_api_requests_total{namespace="ill",job="j",code="0"}', values: 0+20x30}
      - {series: 'spark_operator_namespaces_failing{namespace="ill",job="j",kind="SparkApplication"}', values: 1+0x30}
      - {series: 'spark_operator_config_last_reload_successful{namespace="ill",job="j"}', values: 0+0x30}
      - {series: 'spark_operator_launch_latency_seconds_bucket{namespace="ill",job="j",le="60"}', values: 0+1x30}
      - {series: 'spark_operator_launch_latency_seconds_bucket{namespace="ill",job="j",le="120"}', values: 0+9x30}
      - {series: 'spark_operator_launch_latency_seconds_bucket{namespace="ill",job="j",le="+Inf"}', values: 0+9x30}
    promql_expr_test:
      - expr: count by (alertname, namespace) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="SparkOperatorHasNoLeader",namespace="ill"}', value: 1}
          - {labels: '{alertname="SparkOperatorUnhealthy",namespace="ill"}', value: 1}
          - {labels: '{alertname="SparkOperatorRestarting",namespace="ill"}', value: 1}
          - {labels: '{alertname="SparkOperatorQueueIsOld",namespace="ill"}', value: 1}
          - {labels: '{alertname="SparkOperatorRequestsFail",namespace="ill"}', value: 1}
          - {labels: '{alertname="SparkOperatorCannotWatch",namespace="ill"}', value: 1}
          - {labels: '{alertname="SparkOperatorSettingsRejected",namespace="ill"}', value: 1}
          - {labels: '{alertname="SparkLaunchesAreSlow",namespace="ill"}', value: 1}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 50m
        exp_samples:
          - {labels: '{alertname="SparkOperatorAbsent"}', value: 1}
  # The same for jobs. In "first" the counter appears with its first failure, and in "again" it rises.
  - interval: 1m
    input_series:
      - {series: spark_operator_build_info, values: 1+0x60}
      - {series: 'spark_operator_application_failures_total{namespace="well",reason="Error"}', values: 3+0x60}
      - {series: 'spark_operator_application_failures_total{namespace="well",reason="Cancelled"}', values: 0+1x60}
      - {series: 'spark_operator_longest_wait_seconds{namespace="well",reason="Queued"}', values: 600+0x60}
      - {series: 'spark_operator_longest_wait_seconds{namespace="well",reason="Suspended"}', values: 9000+60x60}
      - {series: 'spark_operator_schedule_last_run_failed{namespace="well",schedule="s"}', values: 1+0x10 0+0x50}
      - {series: 'spark_operator_schedule_overdue_seconds{namespace="well",schedule="s"}', values: 5+0x60}
      - {series: 'spark_operator_schedules{namespace="well",state="FailedValidation"}', values: 0+0x60}

      - {series: 'spark_operator_application_failures_total{namespace="first",reason="Error"}', values: _x35 1+0x25}
      - {series: 'spark_operator_application_failures_total{namespace="again",reason="Error"}', values: 1+0x35 2+0x25}
      - {series: 'spark_operator_longest_wait_seconds{namespace="ill",reason="Queued"}', values: 0+60x40}
      - {series: 'spark_operator_schedule_last_run_failed{namespace="ill",schedule="s"}', values: 1+0x40}
      - {series: 'spark_operator_schedule_overdue_seconds{namespace="ill",schedule="s"}', values: 0+60x40}
      - {series: 'spark_operator_schedules{namespace="ill",state="FailedValidation"}', values: 1+0x40}
    promql_expr_test:
      - expr: count by (alertname, namespace) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="SparkApplicationFailed",namespace="first"}', value: 1}
          - {labels: '{alertname="SparkApplicationFailed",namespace="again"}', value: 1}
          - {labels: '{alertname="SparkApplicationWaitsTooLong",namespace="ill"}', value: 1}
          - {labels: '{alertname="SparkScheduleFailed",namespace="ill"}', value: 1}
          - {labels: '{alertname="SparkScheduleOverdue",namespace="ill"}', value: 1}
          - {labels: '{alertname="SparkScheduleInvalid",namespace="ill"}', value: 1}
      - expr: count by (alertname, namespace) (ALERTS{alertstate="firing"})
        eval_time: 55m
        exp_samples: []
