from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.range(3).select("amuont").show()
