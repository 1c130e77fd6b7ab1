package sparkoperator.listener;

import java.nio.file.Paths;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;

/** Starts measuring in the driver. Each SparkContext makes one, just before it makes its listeners. */
public final class DriverSource extends EmptySource {
  // Hadoop runs its hooks from the highest down. Spark's has 40, and delivers the last events of a running context.
  private static final int HOOK_PRIORITY = 0;
  private static final int HOOK_SECONDS = 10; // The longest that it can hold up the exit.
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  public DriverSource() {
    Guard.run(() -> {
      if (org.apache.spark.package$.MODULE$.SPARK_VERSION().matches("[012]\\..*")) return;
      SparkEnv env = SparkEnv.get();
      UsageListener.enlist(env.conf());
      if (!STARTED.getAndSet(true)) startOnce(env.conf());
      PeaksEndpoint.open(env.rpcEnv(), Summary.OF_THIS_DRIVER.executor);
    });
  }

  private static void startOnce(SparkConf conf) {
    Summary summary = Summary.OF_THIS_DRIVER;
    TerminationMessage message =
        new TerminationMessage(Paths.get(conf.get("spark.operator.listener.messagePath", "/dev/termination-log")),
                               conf.getBoolean("spark.operator.listener.fallsBackToLogs", false));
    Sampler sampler = new Sampler(summary.driver);
    Guard.Action report = () -> {
      sampler.sampleLast();
      message.append(summary.toJson());
    };
    ShutdownHookManager.get().addShutdownHook(() -> Guard.run(report), HOOK_PRIORITY, HOOK_SECONDS, TimeUnit.SECONDS);
    sampler.start();
  }
}
