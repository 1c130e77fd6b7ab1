"""The listener's jar in each release of Spark, outside pods, on jobs whose figures are known."""

import json

import pytest

from e2e.support.local_spark import LocalSpark
from e2e.support.spark_submit import RELEASES

pytestmark = pytest.mark.slow

START = "import os, sys, time\nfrom pyspark import SparkContext, StorageLevel\nsc = SparkContext()\n"
ONE_EXECUTOR = {"spark.master": "local-cluster[1,2,512]", "spark.executor.memory": "512m"}
FALLS_BACK = {"spark.operator.listener.fallsBackToLogs": "true"}


@pytest.fixture(params=RELEASES)
def spark(request, tmp_path):
    yield (spark := LocalSpark(request.param, tmp_path))
    assert [fault for fault in spark.faults if not fault.endswith("missing/file")] == []


def test_an_executors_peaks_are_what_its_tasks_held(spark):
    script = f"""{START}
cached = sc.parallelize(range(8), 8).flatMap(lambda _: (os.urandom(1 << 19) for _ in range(12))).cache()
cached.count()
cached.count()
cached.unpersist(True)
def hold(_):
    held = b"x" * (200 << 20)
    del held  # Far quicker than a sample.
    time.sleep(2)
sc.parallelize([1], 1).foreach(hold)
sc.stop()
"""
    got = spark.run_script(script, ONE_EXECUTOR).measured
    executor = got["executor"]
    assert 48 <= executor["storageMiB"] <= 48 + 16  # With what is reserved to unroll two blocks.
    assert 48 <= executor["liveHeapMiB"] <= executor["heapMiB"] <= 512
    assert executor["liveHeapMiB"] < executor["jvmResidentMiB"] < 900
    assert 200 <= executor["pythonResidentMiB"] <= 200 + 4 * 45  # A daemon and up to three workers.
    assert 110 <= executor["poolMiB"] <= (512 - 300) * 0.6 + 1
    assert got["driver"]["storageMiB"] <= 4  # Only the broadcasts of the tasks.
    assert got["peakTasks"] == 2
    assert 2000 <= got["taskMillis"] <= got["slotMillis"] - 2000 <= 2 * got["runMillis"]
    assert not {"spilledMiB", "evictedMiB", "outOfMemoryTasks"} & got.keys()


def test_the_sums_of_a_query_that_spills_are_those_of_sparks_event_log(spark, tmp_path):
    script = """
from pyspark.sql import SparkSession
rows = SparkSession.builder.getOrCreate().range(0, 6_000_000, 1, 2).selectExpr("xxhash64(id) AS key")
rows.repartition(2).sortWithinPartitions("key").write.format("noop").mode("overwrite").save()
"""
    (events := tmp_path / "events").mkdir()
    log = {"enabled": "true", "dir": str(events), "compress": "false", "rolling.enabled": "false"}
    conf = ONE_EXECUTOR | {f"spark.eventLog.{key}": value for key, value in log.items()}
    got = spark.run_script(script, conf).measured
    [file] = events.glob("app-*")
    tasks = [each["Task Metrics"] for each in map(json.loads, file.open()) if each["Event"] == "SparkListenerTaskEnd"]
    read = sum(task["Shuffle Read Metrics"][f"{place} Bytes Read"] for task in tasks for place in ("Local", "Remote"))
    assert got["spilledMiB"] == pytest.approx(sum(task["Memory Bytes Spilled"] for task in tasks) / 2**20, abs=1)
    assert got["inputMiB"] == pytest.approx(read / 2**20, abs=1)
    assert got["taskGcMillis"] == sum(task["JVM GC Time"] for task in tasks)
    assert got["spilledMiB"] > 100
    assert 0.8 * got["executor"]["poolMiB"] <= got["executor"]["executionMiB"] <= got["executor"]["poolMiB"]


@pytest.mark.parametrize(
    ("levels", "partitions"),
    [(["MEMORY_ONLY"], 24), (["MEMORY_AND_DISK"], 24), (["MEMORY_ONLY"] * 3, 8), (["DISK_ONLY"], 24)],
    ids=["left out", "put on disk", "pushed out", "meant for the disk"],
)
def test_evicted_is_what_was_to_be_in_memory_and_is_not(spark, levels, partitions):
    script = f"""{START}
block = lambda _: (os.urandom(1 << 19) for _ in range(16))
numbers = sc.parallelize(range({partitions}), {partitions})
caches = [numbers.flatMap(block).persist(getattr(StorageLevel, level)) for level in {levels}]
for cache in caches:
    cache.count()
in_memory = sum(each.memSize() for each in sc._jsc.sc().getRDDStorageInfo())
open(os.environ["MESSAGE"], "w").write(str(in_memory >> 20))
"""
    ending = spark.run_script(script, {"spark.master": "local[1]"})
    want = 0 if levels == ["DISK_ONLY"] else 24 * 8 - int(ending.own_message)
    assert ending.measured.get("evictedMiB", 0) == pytest.approx(want, rel=0.05)
    assert ending.measured["executor"] == {}


def test_a_job_that_fails_in_its_second_context_keeps_its_listener_and_its_message(spark):
    script = f"""{START}
sc.parallelize([1], 1).foreach(lambda _: time.sleep(2))
conf = sc.getConf()
sc.stop()
sc = SparkContext(conf=conf)
open(os.environ["MESSAGE"], "w").write(sc._jsc.sc().conf().get("spark.extraListeners"))
def run_out(_):
    time.sleep(2)
    raise MemoryError()
sc.parallelize([1], 1).foreach(run_out)
"""
    own = "org.apache.spark.scheduler.StatsReportListener"
    ending = spark.run_script(script, {"spark.extraListeners": own, "spark.driver.userClassPathFirst": "true"})
    assert (ending.code, ending.own_message) == (1, own)
    assert "StatsReportListener: Finished stage" in ending.log
    assert ending.measured["outOfMemoryTasks"] == 1
    assert 4000 <= ending.measured["taskMillis"] <= ending.measured["runMillis"]


def test_the_file_stays_empty_where_the_kubelet_may_show_the_log_instead(spark):
    succeeded, exited = (spark.run_script(f"{START}sys.exit({code})", FALLS_BACK) for code in (0, 3))
    threw = spark.run_java("StartsThenThrows", FALLS_BACK)
    assert "Registered listener sparkoperator" in threw.log
    assert [(each.code, bool(each.measured)) for each in (succeeded, exited, threw)] == [
        (0, True),
        (3, False),
        (1, False),
    ]


def test_a_message_that_leaves_no_room_stays_whole(spark):
    ending = spark.run_script(f"{START}open(os.environ['MESSAGE'], 'w').write('x' * 4000)")
    assert (ending.own_message, ending.measured) == ("x" * 4000, None)


@pytest.mark.parametrize("lost", ["spark.driver.extraClassPath", "spark.operator.listener.messagePath"])
def test_a_job_succeeds_without_the_jar_or_the_file(spark, lost):
    ending = spark.run_script(f"{START}print('sum', sc.range(5).sum())", {lost: str(spark.folder / "missing/file")})
    assert (ending.code, ending.measured) == (0, None)
    assert "sum 10" in ending.log


def test_an_executor_without_the_jar_is_known_by_sparks_own_samples(spark):
    script = f"""{START}
cached = sc.parallelize([1], 1).flatMap(lambda _: (os.urandom(1 << 19) for _ in range(40))).cache()
cached.foreachPartition(lambda _: time.sleep(1))
"""
    ending = spark.run_script(script, ONE_EXECUTOR | {"spark.executor.extraClassPath": str(spark.folder / "missing")})
    assert ending.code == 0
    assert ending.measured["executor"].keys() == {"heapMiB", "storageMiB", "poolMiB"}
    assert 20 <= ending.measured["executor"]["storageMiB"] <= 32
