import traceback

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
try:
    spark.sparkContext.parallelize([0], 1).map(lambda number: 1 // number).collect()
except Exception:
    traceback.print_exc()
try:
    print({}["region"])
except KeyError as error:
    raise RuntimeError("the settings lack a region") from error
