from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
hoard = spark._jvm.java.util.ArrayList()
while True:
    hoard.add(spark._jvm.java.nio.ByteBuffer.allocate(200 << 20))
