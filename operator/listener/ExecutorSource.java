package sparkoperator.listener;

import java.util.Arrays;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.util.RpcUtils;

/** Starts measuring in an executor, and tells the driver whenever a peak has risen. */
public final class ExecutorSource extends EmptySource {
  private static final long PAUSE_MILLIS = 200;
  private static final int MOST_LOOKUPS = 10;

  private final Peaks peaks = new Peaks();
  private RpcEndpointRef driver;
  private int lookups;
  private long[] sent;

  public ExecutorSource() {
    Guard.run(() -> {
      new Sampler(peaks).start();
      Guard.repeat("spark-operator-reporter", PAUSE_MILLIS, this::report);
    });
  }

  private void report() {
    SparkEnv env = SparkEnv.get(); // Null at first, since its construction makes the sources.
    if (env == null || env.isStopped()) return;
    if (driver == null && lookups < MOST_LOOKUPS) {
      lookups++;
      driver = RpcUtils.makeDriverRef(PeaksEndpoint.NAME, env.conf(), env.rpcEnv());
    }
    long[] now = peaks.snapshot();
    if (driver == null || Arrays.equals(now, sent)) return;
    driver.send(now);
    sent = now;
  }
}
