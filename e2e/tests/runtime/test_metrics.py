"""Metrics, the dashboard and the alert rules against a real Prometheus, and logs."""

import json
import re
import subprocess
from contextlib import contextmanager, suppress
from urllib.parse import quote

import pytest
import yaml

from e2e.cluster.control_plane import free_port
from e2e.cluster.processes import run, tied_to_us, tools
from e2e.support.api import APPLICATIONS, SCHEDULES, until
from e2e.support.applications import application, sentinel
from e2e.support.harness import Site
from e2e.support.kubeflow import schedule
from e2e.support.operator_process import ROOT, binary
from e2e.support.probes import fetch, metric, port_of, scrape

FILES = ROOT / "helm/spark-operator/files"
PROGRAMS = tools() / "prometheus/usr/bin"
needs_prometheus = pytest.mark.skipif(not PROGRAMS.exists(), reason="fetching Debian's Prometheus needs apt")
GRAFANA_VARIABLES = {"$namespace": "home", "$job": "operator", "$__rate_interval": "1m"}


def run_some_jobs(site):
    site.create(APPLICATIONS, sentinel(application("sentinel")))
    site.kubelet.finish(site.running())
    site.ends()
    site.submit("failing")
    site.kubelet.finish(site.driver("failing-0-driver"), 1)
    site.ends("failing")
    site.submit("waiting", suspend=True)
    site.waits_for("Suspended", "waiting")


@contextmanager
def prometheus(folder, target_port):
    """Gives a function that asks its API."""
    target = {"targets": [f"127.0.0.1:{target_port}"], "labels": {"namespace": "home", "pod": "operator-0"}}
    config = {
        "global": {"scrape_interval": "500ms", "evaluation_interval": "500ms"},
        "rule_files": [str(FILES / "alerts.yaml")],
        "scrape_configs": [{"job_name": "operator", "metrics_path": "/prometheus", "static_configs": [target]}],
    }
    (folder / "prometheus.yml").write_text(json.dumps(config))
    port = free_port()
    flags = [f"--config.file={folder}/prometheus.yml", f"--storage.tsdb.path={folder}/data"]
    server = subprocess.Popen(tied_to_us([PROGRAMS / "prometheus", *flags, f"--web.listen-address=127.0.0.1:{port}"]))

    def ask(target):
        with suppress(ConnectionError):
            code, text = fetch("127.0.0.1", port, f"/api/v1/{target}")
            assert code in (200, 503), text
            return code == 200 and json.loads(text)["data"]

    try:
        yield ask
    finally:
        server.kill()
        server.wait()


@needs_prometheus
def test_the_metrics_tell_what_happened(site):
    run_some_jobs(site)
    operator = site.operator
    until(lambda: metric(operator, "applications", state="Submitted") == 1, "the cache to catch up")
    assert metric(operator, "applications", state="ResourceReleased") == 2
    assert metric(operator, "applications") == 3
    outcomes = {name: metric(operator, "attempt_outcomes_total", outcome=name) for name in ("Succeeded", "Failed")}
    assert outcomes == {"Succeeded": 1, "Failed": 1}
    assert metric(operator, "launch_latency_seconds_count") == 2
    assert metric(operator, "start_latency_seconds_count") == 1
    assert metric(operator, "sentinels") == metric(operator, "leader") == metric(operator, "healthy") == 1
    deletes = sum(request.method == "DELETE" for request in site.proxy.requests)
    assert metric(operator, "api_requests_total", verb="delete") == deletes > 0
    text = scrape(operator)
    run(PROGRAMS / "promtool", "check", "metrics", stdin=text)
    assert "failing-0" not in text
    assert metric(operator, "application_failures_total", namespace=site.namespace, reason="Error") == 1
    assert metric(operator, "longest_wait_seconds", namespace=site.namespace, reason="Suspended") > 0
    documented = (ROOT / "docs/metrics.md").read_text()
    names = re.findall(r"# TYPE (?:spark_operator_)?(\w+)", text)
    assert [name for name in names if f"`{name}`" not in documented] == []


@needs_prometheus
def test_every_query_of_the_dashboard_and_the_alerts_finds_data(cluster, tmp_path):
    panels = json.loads((FILES / "dashboard.json").read_text())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    rules = yaml.safe_load((FILES / "alerts.yaml").read_text())["groups"][0]["rules"]
    queries += [series for rule in rules for series in re.findall(r"(?:spark_operator|process)_\w+", rule["expr"])]
    with (
        Site(
            cluster, {"api.watchSilenceSeconds": "2", "queue.cluster.maxRunning": "100", "prices.coreHour": "1"}
        ) as site,
        prometheus(tmp_path, port_of(site.operator, "metrics")) as ask,
    ):
        run_some_jobs(site)
        for query in queries:
            filled = re.sub(r"\$\w+", lambda name: GRAFANA_VARIABLES[name[0]], query)
            until(lambda filled=filled: (data := ask(f"query?query={quote(filled)}")) and data["result"], query)

        def own_group():
            return next(group for group in ask("rules")["groups"] if group["name"] == "spark-operator")

        def states():
            return [(rule["health"], rule["state"]) for rule in own_group()["rules"]]

        until(lambda: states() == [("ok", "inactive")] * len(rules), "every rule to be evaluated, and quiet")


@needs_prometheus
def test_each_alert_fires_for_its_fault_and_for_no_healthy_operator():
    cases = ROOT / "e2e/tests/runtime/alerts.test.yaml"
    run(PROGRAMS / "promtool", "test", "rules", cases)
    for group in yaml.safe_load((FILES / "alerts.yaml").read_text())["groups"]:
        assert [rule["alert"] for rule in group["rules"] if f'"{rule["alert"]}"' not in cases.read_text()] == []


@needs_prometheus
def test_a_failed_run_of_a_schedule_raises_alerts_that_name_its_namespace(kubeflow, tmp_path):
    site = kubeflow
    with prometheus(tmp_path, port_of(site.operator, "metrics")) as ask:
        site.create(SCHEDULES, schedule("often", "@every 1s", concurrencyPolicy="Forbid", failedRunHistoryLimit=9))
        first = site.shows(lambda status: "lastRunName" in status, SCHEDULES, "often")["lastRunName"]
        until(lambda: metric(site.operator, "schedule_overdue_seconds", schedule="often") > 0, "the next run to be due")
        site.kubelet.finish(site.submitted(name=first), 1)

        def summaries():
            return sorted(alert["annotations"]["summary"] for alert in (ask("alerts") or {"alerts": []})["alerts"])

        wanted = [
            f"An application in {site.namespace} failed (Error).",
            f"The last run of {site.namespace}/often failed.",
        ]
        until(lambda: summaries() == wanted, "both alerts")
        documented = (ROOT / "docs/metrics.md").read_text()
        assert all(
            f"`{name}`" in documented for name in re.findall(r"TYPE spark_operator_(\w+)", scrape(site.operator))
        )


def test_a_taken_metrics_port_is_an_error_if_it_was_asked_for(site):
    taken = port_of(site.operator, "metrics")
    flags = [f"--conf=spark.kubernetes.operator.{each}" for each in (f"metrics.port={taken}", "health.probePort=0")]
    done = subprocess.run([binary(), "run", *flags], capture_output=True, text=True)
    assert done.returncode == 1
    assert f"metrics.port: cannot listen on port {taken}" in done.stderr


def test_json_logs_name_the_resource_and_hide_secrets(site):
    site.operator.stop()
    settings = ("spark.kubernetes.operator.log.format=json", "spark.logConf=true", "spark.db.password=hunter2")
    site.operator.start(*(f"--conf={setting}" for setting in settings))
    site.proxy.refuse = lambda request: 500 if request.method == "DELETE" else None
    restart = {"restartConfig": {"restartPolicy": "OnFailure", "restartBackoffMillis": 0}}
    site.kubelet.finish(site.running({"spark.db.password": "hunter2"}, applicationTolerations=restart), 1)
    site.operator.wait_for_log("reconcile failed")
    site.proxy.refuse = lambda request: None
    site.reaches("ScheduledToRestart")
    site.operator.stop()
    lines = [json.loads(line) for line in site.operator.log().splitlines()]
    about_job = [line for line in lines if line["message"] in ("new state", "reconcile failed, will retry")]
    subjects = {(line["kind"], line["namespace"], line["name"], line["attempt"]) for line in about_job}
    assert subjects == {("SparkApplication", site.namespace, "job", attempt) for attempt in "01"}
    assert any(line["message"] == "setting" and line["key"] == "spark.db.password" for line in lines)
    assert "hunter2" not in site.operator.log()
