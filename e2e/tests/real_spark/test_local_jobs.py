"""From a file on this machine to its result, or to the cause of its failure, with real pods."""

from pathlib import Path

import pytest

from e2e.cluster import image
from e2e.failures.jar import JOBS, build_jar
from e2e.support.api import until
from e2e.support.both_apis import APIS, BOTH
from e2e.support.harness import Site
from e2e.support.plugin import finish, spark, start
from e2e.support.real_examples import SMALL_JOB

pytestmark = pytest.mark.real_pods


@pytest.fixture
def site(cluster):
    with Site(cluster, BOTH) as site:
        yield site
        print(site.operator.log())
        spark(site.namespace, "delete", "job")


def submit(site, api, *words):
    flags = ("-n", site.namespace, "--api", api, "--name", "job", "--image", image.SPARK, *SMALL_JOB)
    return start("kubectl", "spark", "submit", *flags, *words)


def assert_outlives_its_pods(site, cause, in_log):
    site.kubectl("delete", "pods", "--all")
    [diagnosis] = [line for line in spark(site.namespace, "status", "job").out.splitlines() if "Diagnosis" in line]
    assert cause in diagnosis
    assert cause in site.kubectl("get", spark(site.namespace, "list", "-o", "name").out.strip(), "-o", "wide")
    assert in_log in spark(site.namespace, "logs", "job").out


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("api", "script", "reason", "cause", "ending", "place"),
    [
        ("apache", "syntax_error.py", "Error", "SyntaxError: '(' was never closed", "was never closed", "line 3"),
        (
            "kubeflow",
            "missing_import.py",
            "Error",
            "No module named 'no_such_library'",
            "named 'no_such_library'",
            "line 1",
        ),
        slow("apache", "unresolved_column.py", "Error", "[UNRESOLVED_COLUMN.WITH_SUGGESTION]", "42703", "line 4"),
        slow(
            "kubeflow",
            "failing_udf.py",
            "Error",
            "ZeroDivisionError: integer division",
            "modulo by zero",
            "line 6, in rate",
        ),
        slow(
            "apache",
            "driver_heap.py",
            "OutOfMemory",
            "java.lang.OutOfMemoryError: Java heap space",
            "Java heap space",
            "line 6",
        ),
    ],
)
def test_a_scripts_failure_has_its_cause_and_its_line(site, api, script, reason, cause, ending, place):
    done = finish(submit(site, api, "--wait", JOBS / script))
    assert done.code == 1
    assert f"job failed: {reason}: " in done.err
    assert cause in done.err
    assert f"{ending} ({script}, {place})" in done.err
    assert_outlives_its_pods(site, cause, cause)


@pytest.mark.slow
def test_the_kept_log_stands_in_for_one_that_the_node_has_lost(site):
    assert finish(submit(site, "apache", "--wait", JOBS / "syntax_error.py")).code == 1
    [log_file] = Path("/var/log/pods").glob(f"{site.namespace}_job-0-driver_*/*/0.log")
    log_file.unlink()
    assert "SyntaxError" in spark(site.namespace, "logs", "job").out


@pytest.mark.slow
def test_a_jar_runs_and_a_missing_class_is_named(site, tmp_path):
    jar = build_jar(tmp_path)
    assert "java.io.IOException: the disk is full" in finish(submit(site, "apache", "--wait", jar, "cause")).err
    done = finish(submit(site, "apache", "--wait", "--replace", "--class", "org.example.Missing", jar))
    cause = "Failed to load class org.example.Missing"
    assert cause in done.err
    assert_outlives_its_pods(site, cause, cause)


@pytest.mark.slow
def test_a_full_executor_heap_is_named_and_then_succeeds_with_more_memory(site):
    flags = ("--wait", "--retries", "1", "--max-memory", "3g")
    # Otherwise Spark may delete the executor before its log has been read.
    keep = "--conf=spark.kubernetes.executor.deleteOnTermination=false"
    done = finish(submit(site, "kubeflow", *flags, keep, JOBS / "executor_heap.py"))
    assert done.code == 0, done
    assert "OutOfMemory: The driver exited with code 1 (OutOfMemory): an executor's heap is full" in done.out
    assert "an executor's heap is full" in spark(site.namespace, "status", "job").out
    assert "Java heap space" in spark(site.namespace, "logs", "job", "--attempt", "1").out
    assert "Java heap space" in spark(site.namespace, "logs", "job", "--attempt", "1", "--executor", "1").out
    assert "Held 25000000 numbers" in spark(site.namespace, "logs", "job").out


@pytest.mark.slow
def test_executors_that_a_quota_refuses_are_named_and_the_job_can_be_cancelled(site):
    site.kubectl("create", "quota", "one-pod", "--hard=pods=1")
    until(lambda: site.api.call("GET", site.path("resourcequotas", "one-pod"))["status"], "the quota to count")
    waiting = submit(site, "apache", "--wait", JOBS / "executor_heap.py")
    cause = "exceeded quota: one-pod, requested: pods=1"
    assert any("ExecutorsRefused" in line and cause in line for line in waiting.stdout)
    assert spark(site.namespace, "cancel", "job").out.endswith(" cancelled\n")
    assert "job failed: Cancelled: " in finish(waiting).err
    assert_outlives_its_pods(site, cause, cause)


@pytest.mark.slow
@pytest.mark.parametrize("api", APIS)
def test_modules_packages_and_files_reach_the_driver_and_the_executors(site, tmp_path, api):
    (tmp_path / "prices/tax").mkdir(parents=True)
    files = {
        "rates.csv": "7\n",
        "helpers.py": "def rate():\n    return int(open('rates.csv').read())\n",
        "prices/__init__.py": "",
        "prices/tax/__init__.py": "FACTOR = 3\n",
        "prices/__main__.py": (
            "import sys, helpers, prices.tax\n"
            "from pyspark.sql import SparkSession\n"
            "total = lambda _: helpers.rate() * prices.tax.FACTOR\n"
            "context = SparkSession.builder.getOrCreate().sparkContext\n"
            "print('totals', total(0), context.parallelize([0], 1).map(total).collect(), sys.argv[1:])\n"
        ),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    helpers, package = tmp_path / "helpers.py", tmp_path / "prices"
    # One API runs the package, and the other a script that uses it.
    main = (package, "--py-files", helpers)
    if api == "kubeflow":
        main = (package / "__main__.py", "--py-files", f"{helpers},{package}")
    done = finish(submit(site, api, "--logs", *main, "--files", tmp_path / "rates.csv", "--day", "1"))
    assert done.code == 0, done
    assert "totals 21 [21] ['--day', '1']" in done.out
    spark(site.namespace, "delete", "job")
    until(lambda: not site.objects(), "the files to be collected")


@pytest.mark.slow
def test_a_sql_file_prints_its_rows_and_names_the_line_that_fails(site, tmp_path):
    query = tmp_path / "my query.sql"
    text = "-- it's a test;\nSELECT 'a;b' AS text, '${day}' AS day;\n\nSELECT nothing\nFROM range(1)\n"
    query.write_text(text, encoding="utf-8-sig", newline="\r\n")
    done = finish(submit(site, "apache", "--logs", query, "day=monday"))
    assert "|a;b |monday|" in done.out
    assert "[UNRESOLVED_COLUMN.WITH_SUGGESTION]" in done.err
    assert "(my_query.sql, line 4)" in done.err


@pytest.mark.slow
def test_a_name_can_be_used_again_with_event_logging(site, tmp_path):
    tmp_path.chmod(0o777)
    (script := tmp_path / "job.py").write_text("import pyspark\npyspark.SparkContext().stop()\n")
    volume = "spark.kubernetes.driver.volumes.hostPath.events."
    conf = {"spark.eventLog.enabled": "true", "spark.eventLog.dir": "/events"}
    conf |= {volume + "mount.path": "/events", volume + "options.path": tmp_path}
    flags = [f"--conf={key}={value}" for key, value in conf.items()]
    for _ in range(2):
        assert finish(submit(site, "apache", "--wait", "--replace", *flags, script)).code == 0
    assert len(list(tmp_path.glob("*job-0-????????"))) == 2
