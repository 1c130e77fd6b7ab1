package org.apache.spark.examples;

import org.apache.spark.sql.SparkSession;

/** A Spark Connect client. Its arguments are the server's address, a query, and a property to print. */
public final class ConnectQuery {
  public static void main(String[] arguments) {
    SparkSession spark = SparkSession.builder().config("spark.api.mode", "connect").remote(arguments[0]).getOrCreate();
    Object answer = spark.sql(arguments[1]).first().get(0);
    System.out.println("answer: " + answer + "\nproperty: " + spark.conf().get(arguments[2]));
    System.exit(0);
  }
}
