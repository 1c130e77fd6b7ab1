"""workload.py SHAPE ROWS: the benchmark's Spark jobs. Each checks its own result."""

import sys
from typing import Any

from pyspark.sql import SparkSession, functions  # type: ignore[import-not-found]


def padded(expression: str, width: int) -> str:
    """Wide rows fill memory in less time than many rows do."""
    return f"concat({expression}, repeat('.', {width}))"


def aggregation(spark: Any, rows: int) -> None:
    """Two rows for each key, so the hash table grows with the input."""
    sales = spark.range(0, rows, 1, 2).selectExpr(f"{padded('id div 2', 250)} AS customer", "id % 7 AS amount")
    totals = sales.groupBy("customer").agg(functions.expr("count(*) AS sales"), functions.expr("sum(amount) AS spent"))
    customers, counted, _ = totals.selectExpr("count(*)", "sum(sales)", "max(spent)").first()
    assert (customers, counted) == (rows // 2, rows)


def join(spark: Any, rows: int) -> None:
    """Both sides are shuffled and sorted."""

    def side(column: str) -> Any:
        return spark.range(0, rows, 1, 2).selectExpr("xxhash64(id) AS key", f"{padded('id', 400)} AS {column}")

    joined = side("a").join(side("b").hint("merge"), "key")
    assert joined.selectExpr("count_if(a = b)").first()[0] == rows


def iteration(spark: Any, rows: int) -> None:
    """Gradient descent over cached points, whose slope is 3."""
    features = [f"rand({seed}) AS x{seed}" for seed in range(7)]
    points = spark.range(0, rows, 1, 4).selectExpr(*features).selectExpr("*", "3 * x0 AS y").cache()
    slope = 0.0
    for _ in range(5):
        slope -= 2.5 * points.selectExpr(f"avg(({slope}d * x0 - y) * x0)").first()[0]
    assert abs(slope - 3) < 0.01


def udf(spark: Any, rows: int) -> None:
    """The Python worker keeps every word that it has seen, so this job's memory lies beside the heap."""
    seen: dict[str, int] = {}

    def number_of(word: str) -> int:
        return seen.setdefault(word, len(seen))

    words = spark.range(0, rows, 1, 1).selectExpr(f"{padded('id', 800)} AS word")
    numbered = words.select(functions.udf(number_of, "long")("word").alias("number"))
    assert numbered.selectExpr("max(number)").first()[0] == rows - 1


if __name__ == "__main__":
    session = SparkSession.builder.getOrCreate()
    {job.__name__: job for job in (aggregation, join, iteration, udf)}[sys.argv[1]](session, int(sys.argv[2]))
    session.stop()
