import org.apache.spark.SparkContext;

/** A job in Java whose main thread dies of an exception, and so never calls exit. */
public final class StartsThenThrows {
  public static void main(String[] arguments) {
    new SparkContext();
    throw new IllegalStateException("no rows today");
  }
}
