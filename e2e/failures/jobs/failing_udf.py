from pyspark.sql import SparkSession
from pyspark.sql.functions import udf


def rate(amount):
    return 100 // amount


spark = SparkSession.builder.getOrCreate()
spark.range(3).select(udf(rate, "long")("id")).show()
