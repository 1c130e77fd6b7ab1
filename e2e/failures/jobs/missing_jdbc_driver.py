from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.read.format("jdbc").options(url="jdbc:none:", driver="org.example.Driver", dbtable="t").load()
