import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
sys.exit(f"only {spark.range(3).count()} rows arrived")
