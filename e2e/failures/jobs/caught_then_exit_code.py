import logging
import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
try:
    int("twelve")
except ValueError:
    logging.exception("using the default")
print(spark.range(3).count(), "rows")
sys.exit(3)
