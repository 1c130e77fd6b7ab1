package org.apache.spark.examples;

import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Stands in for the class that most manifests name, since pyspark's package has no examples jar.
 * It integrates 4 / (1 + x * x) from 0 to 1.
 */
public final class SparkPi {
  public static void main(String[] arguments) {
    final int strips = 100_000;
    final int partitions = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 2;
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("Spark Pi"))) {
      final double sum =
          spark
              .parallelize(IntStream.range(0, strips).boxed().toList(), partitions)
              .map(strip -> 4 / (1 + Math.pow((strip + 0.5) / strips, 2)))
              .reduce(Double::sum);
      System.out.println("Pi is roughly " + sum / strips);
    }
  }
}
