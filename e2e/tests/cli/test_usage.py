"""Usage and sizing on the command line. No operator runs, so the tests write status and histories themselves."""

import csv
import io
import json
import re
from datetime import UTC, datetime, timedelta

import pytest
import yaml

from e2e.cluster.control_plane import write_kubeconfig
from e2e.cluster.processes import run
from e2e.support import applications, kubeflow
from e2e.support.api import APPLICATIONS, KUBEFLOW_APPLICATIONS, POLICIES, SCHEDULES, merged, path, until
from e2e.support.both_apis import APIS
from e2e.support.plugin import finish, spark, start
from e2e.support.schemas import crds, installed
from e2e.support.spark_policies import policy

KINDS = {"apache": APPLICATIONS, "kubeflow": KUBEFLOW_APPLICATIONS}
SIZES = {
    "driver": {"heapMiB": 1664, "overheadMiB": 384},
    "executor": {"heapMiB": 7300, "overheadMiB": 892},
    "executors": 2,
}
# The driver needed half of its memory. The executors needed a quarter of theirs, and of their cores.
MEASURED = {
    "driver": {"heapMiB": 1600, "liveHeapMiB": 640},
    "executor": {"heapMiB": 7000, "executionMiB": 682, "poolMiB": 3500},
    "taskMillis": 1000,
    "slotMillis": 4000,
}


def days_ago(days):
    return f"{datetime.now(UTC) - timedelta(days=days):%Y-%m-%dT%H:%M:%SZ}"


def usage(hours, days=0, **more):
    """Of a driver with 1 core and 2 GiB, and executors with 4 cores and 16 GiB in all."""
    seconds = hours * 3600
    executors = {"coreSeconds": 4 * seconds, "gibSeconds": 16 * seconds}
    reserved = {"coreSeconds": 5 * seconds, "gibSeconds": 18 * seconds, "executors": executors}
    return reserved | {"maxExecutors": 2, "countedUntil": days_ago(days)} | more


def manifest(api, name="job", **spec):
    return (applications if api == "apache" else kubeflow).application(name, **spec)


class Team:
    """A namespace that no operator watches."""

    def __init__(self, cluster):
        self.cluster, self.api, self.namespace = cluster, cluster.api, cluster.new_namespace()

    def create(self, kind, item):
        return self.api.call("POST", path(kind, self.namespace), item)

    def ran(self, api, name, metadata=None, **status):
        """Adds an application that has succeeded, and returns its uid."""
        created = self.create(KINDS[api], merged(manifest(api, name), {"metadata": metadata or {}}))
        states = [
            {"currentStateSummary": each, "lastTransitionTime": days_ago(0)}
            for each in ("DriverRequested", "Succeeded", "ResourceReleased")
        ]
        if api == "apache":
            status |= {"currentState": states[-1], "stateTransitionHistory": dict(enumerate(states))}
        else:
            status |= {"applicationState": {"state": "COMPLETED"}, "driverInfo": {}}
        self.api.call("PATCH", path(KINDS[api], self.namespace, f"{name}/status"), {"status": status})
        return created["metadata"]["uid"]

    def remembers(self, key, *attempts):
        """Each attempt is a uid and a usage."""
        lines = [
            json.dumps({"uid": uid, "attemptId": at, "ended": used["countedUntil"], "launched": SIZES, "usage": used})
            for at, (uid, used) in enumerate(attempts)
        ]
        metadata = {"generateName": "history-", "labels": {"spark.operator/sizing-history": "x"}}
        self.create("configmaps", {"metadata": metadata, "data": {"key": key, "runs": "\n".join(lines)}})

    def user(self, resources):
        """The flags of one who may use only these."""
        here = ("kubectl", "-n", self.namespace, "create")
        run(*here, "serviceaccount", "user")
        run(*here, "role", "user", "--verb=get,list,create", f"--resource={resources}")
        run(*here, "rolebinding", "user", "--role=user", f"--serviceaccount={self.namespace}:user")
        token = {"token": run(*here, "token", "user").strip()}
        flags = "--kubeconfig", write_kubeconfig(self.cluster.folder / self.namespace, self.api.cluster, token)
        until(lambda: self.spark("list", *flags).code == 0, "the role to apply")
        return flags

    def spark(self, *words, stdin=""):
        return spark(self.namespace, *words, stdin=stdin)

    def jobs(self, *flags):
        return {job["job"]: job for job in json.loads(self.spark("usage", "-o", "json", *flags).out)["jobs"]}

    def creates(self, command, *words, stdin=""):
        """The application that the command made, without a warning."""
        done = self.spark(command, "-o", "json", *words, stdin=stdin)
        assert (done.code, done.err) == (0, "")
        return json.loads(done.out)


@pytest.fixture
def new_team(cluster):
    teams = []
    yield lambda: teams.append(Team(cluster)) or teams[-1]
    # An operator of a later test may watch every namespace.
    for each in teams:
        for kind in (*KINDS.values(), SCHEDULES, POLICIES, "configmaps"):
            cluster.api.call("DELETE", path(kind, each.namespace))


@pytest.fixture
def team(new_team):
    return new_team()


def lines(text):
    return [" ".join(line.split()) for line in text.splitlines()]


@pytest.mark.parametrize("api", APIS)
def test_status_shows_usage_and_sizes(team, api):
    written = merged(SIZES, {"executor": {"heapMiB": 14600}})
    advice = merged(SIZES, {"executor": {"heapMiB": 4000}, "executors": 1, "reason": "Little was used.\x1b[2J"})
    sizing = {"mode": "Auto", "key": "sales", "written": written, "applied": SIZES, "recommendation": advice}
    sizing["problem"] = "The history is forbidden."
    used = usage(1, measured=MEASURED, cost=0.25, hasGap=True)
    team.ran(api, "job", usage=used, sizing=sizing)
    driver = "2048Mi (heap 1664, overhead 384)"
    shown = team.spark("status", "job").out
    assert lines(shown[shown.index("Usage:") : shown.index("\nTimeline:")]) == [
        "Usage:",
        "Reserved: 18.0 GiB-hours and 5.00 core-hours, with up to 2 executors",
        "Used: 28% of the memory and 40% of the cores",
        "Cost: 0.25",
        "Gap: Executors that came and went while no operator ran are not counted.",
        "",
        "Sizing: Auto, with the key sales",
        "MEMORY DRIVER EXECUTOR EXECUTORS",
        f"Written {driver} 15492Mi (heap 14600, overhead 892) 2",
        f"Applied {driver} 8192Mi (heap 7300, overhead 892) 2",
        "Needed 1024Mi 2048Mi",
        f"Recommended {driver} 4892Mi (heap 4000, overhead 892) 1",
        r"Reason: Little was used.\033[2J",
        "Problem: The history is forbidden.",
    ]
    stored = json.loads(team.spark("status", "job", "-o", "json").out)["status"]
    assert (stored["usage"], stored["sizing"]) == (used, sizing)


def test_usage_ranks_both_apis_and_the_histories_and_counts_each_run_once(team):
    sizing = {"mode": "Recommend", "key": "sales", "applied": SIZES}
    measured = usage(1, measured=MEASURED, cost=2)
    uid = team.ran("apache", "sales-monday", usage=measured, sizing=sizing)
    retried = [("deleted", usage(1, days=9)), ("deleted", usage(2, days=8, measured=MEASURED, cost=4))]
    team.remembers("sales", *retried, (uid, measured))
    for name in ("nightly-1", "nightly-2"):
        team.ran("kubeflow", name, {"labels": {kubeflow.LABEL + "scheduled-app-name": "nightly"}}, usage=usage(5))
    team.ran("apache", "from-before")

    table = team.spark("usage")
    assert lines(table.out) == [
        "NAMESPACE RUNS MEASURED GIB-HOURS USED WASTED CORE-HOURS USED WASTED COST NOTE",
        f"{team.namespace} 4 2 234 15.0 39.0 (72%) 65.0 6.00 9.00 (60%) 6.00 2 without a cost",
        "",
        "JOB RUNS MEASURED GIB-HOURS USED WASTED CORE-HOURS USED WASTED COST",
        "nightly 2 0 180 - - 50.0 - - -",
        "sales 2 2 54.0 15.0 39.0 (72%) 15.0 6.00 9.00 (60%) 6.00",
    ]
    assert "have no status.usage are left out: 1." in table.err
    assert list(team.jobs("--sort-by", "wasted")) == ["sales", "nightly"]
    recent = team.jobs("--since", "7d")
    assert [recent["sales"][key] for key in ("runs", "wastedGibHours", "cost")] == [1, 13, 2]
    assert recent["nightly"]["wastedGibHours"] is None

    limited = team.spark("usage", "-o", "json", *team.user(f"sparkapplications.spark.apache.org,{KINDS['kubeflow']}"))
    assert "warning: deleted applications are not counted: " in limited.err
    report = json.loads(limited.out)
    assert (report["hasHistories"], [job["runs"] for job in report["jobs"]]) == (False, [2, 1])


def test_usage_ranks_namespaces_and_keeps_a_key_text(new_team):
    small, large = new_team(), new_team()
    small.remembers("sales", ("a", usage(1)))
    key = '=SUM(1,"2")\n\x1b[2J\x9b'
    large.remembers(key, ("a", usage(3)))

    def everywhere(*flags):
        printed = finish(start("kubectl", "spark", "usage", "-A", *flags)).out
        assert not re.search("[\x1b\x9b]", printed)
        return printed

    def ours(rows, column):
        return [row[column] for row in rows if row["namespace"] in (small.namespace, large.namespace)]

    namespaces = csv.DictReader(io.StringIO(everywhere("-o", "csv", "--by", "namespace")))
    assert ours(namespaces, "reservedGibHours") == ["54.000000", "18.000000"]
    jobs = csv.DictReader(io.StringIO(everywhere("-o", "csv")))
    assert ours(jobs, "job") == [r"""'=SUM(1,"2")\n\033[2J\302\233""", "sales"]
    assert ours(json.loads(everywhere("-o", "json"))["jobs"], "job") == [key, "sales"]
    assert any(line.startswith(f"{small.namespace} sales 1 0 18.0") for line in lines(everywhere()))


def test_usage_says_when_there_is_none_and_names_a_wrong_flag(team):
    empty = team.spark("usage")
    assert (empty.code, empty.out, empty.err) == (0, "", f"No usage is recorded in namespace {team.namespace}.\n")
    assert team.jobs() == {}
    for flag, value in [("--since", "7"), ("--output", "yaml"), ("--sort-by", "size"), ("--by", "team")]:
        wrong = team.spark("usage", flag, value)
        assert (wrong.code, f'{flag} is "{value}", but must be' in wrong.err) == (2, True)
    assert "\n  usage " in team.spark("help").out
    assert finish(start("kubectl", "__complete", "spark", "usage", "--s")).out.split() == ["--since", "--sort-by", ":4"]


@pytest.mark.slow
def test_usage_reads_every_page(team):
    for number in range(501):
        team.remembers(f"job-{number}", (str(number), usage(1)))
    assert len(team.jobs()) == 501


@pytest.mark.parametrize("api", APIS)
def test_submit_sets_sizing_and_generated_names_share_a_key(team, api, tmp_path):
    script = tmp_path / "daily_sales.py"
    script.write_text("print(1)")

    def sizing(*flags):
        return team.creates("submit", "--api", api, script, *flags)["spec"].get("sizing")

    assert sizing() is None
    assert sizing("--sizing", "AUTO") == {"mode": "Auto", "key": "daily-sales"}
    assert sizing("--sizing=recommend", "--sizing-key", "Sales EU") == {"mode": "Recommend", "key": "Sales EU"}
    assert sizing("--sizing", "auto", "--name", "fixed") == {"mode": "Auto"}
    *_, printed = yaml.safe_load_all(team.spark("submit", "--api", api, script, "--sizing", "off", "--dry-run").out)
    assert printed["spec"]["sizing"] == {"mode": "Off"}
    assert "nothing turns sizing on" in team.spark("submit", script, "--sizing-key", "k", "--dry-run").err
    for flag, value in [("--sizing", "on"), ("--sizing-key", "k" * 254)]:
        wrong = team.spark("submit", flag, value, script)
        assert (wrong.code, flag in wrong.err) == (2, True)

    written = manifest(api, sizing={"mode": "Recommend", "minMemory": "1g"}) | {"metadata": {"generateName": "etl-"}}
    created = team.creates("submit", "-f", "-", "--sizing", "auto", stdin=json.dumps(written))
    assert created["spec"]["sizing"] == {"mode": "Auto", "minMemory": "1g", "key": "etl"}
    assert team.creates("rerun", "fixed")["spec"]["sizing"] == {"mode": "Auto", "key": "fixed"}


def test_a_policy_that_turns_sizing_on_gets_a_shared_key_too(team):
    flags = ("--image", "spark", "--service-account", "spark", "local:///etl.py")
    first = team.creates("submit", *flags)["metadata"]["name"]
    copy = team.creates("rerun", first)
    assert "sizing" not in copy["spec"]
    team.create(SCHEDULES, kubeflow.schedule("nightly", "@yearly"))
    scheduled = team.creates("trigger", "nightly")["metadata"]["name"]

    team.create(POLICIES, policy("all", defaults={"sizing": {"mode": "Auto"}}))
    assert team.creates("submit", *flags)["spec"]["sizing"] == {"key": "etl"}
    assert team.creates("submit", "--sizing", "Off", *flags)["spec"]["sizing"] == {"mode": "Off"}
    assert team.creates("rerun", copy["metadata"]["name"])["spec"]["sizing"] == {"key": "etl"}
    assert team.creates("rerun", scheduled)["spec"]["sizing"] == {"key": "nightly"}
    user = team.user("sparkapplications.spark.apache.org")
    assert team.creates("submit", *user, *flags)["spec"]["sizing"] == {"key": "etl"}

    team.create(POLICIES, policy("keyed", defaults={"sizing": {"key": "shared"}}))
    assert "sizing" not in team.creates("submit", *flags)["spec"]


@pytest.mark.slow
def test_a_plain_submission_draws_no_warning_from_a_crd_without_sizing(cluster, team):
    definitions = crds("apache")
    for version in (version for crd in definitions for version in crd["spec"]["versions"]):
        version["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"].pop("sizing", None)
    flags = (
        *team.user("sparkapplications.spark.apache.org"),
        "--image",
        "s",
        "--service-account",
        "s",
        "local:///a.py",
    )
    with installed(cluster, definitions):
        assert "sizing" not in team.creates("submit", *flags)["spec"]
        assert 'unknown field "spec.sizing"' in team.spark("submit", "--sizing", "Auto", *flags).err
