from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
# The array and its copy take 400 MB.
[row] = spark.range(0, 1, 1, 1).selectExpr("array_max(sequence(id, 25000000))").collect()
print("Held", row[0], "numbers")
