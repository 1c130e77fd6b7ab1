from pyspark import SparkContext

# It waits a while for its executors, and then goes on without them.
SparkContext()
