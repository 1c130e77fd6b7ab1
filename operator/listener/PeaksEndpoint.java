package sparkoperator.listener;

import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEnv;
import scala.PartialFunction;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/** Receives the executors' peaks in the driver, over the connections that Spark has anyway. */
final class PeaksEndpoint implements RpcEndpoint {
  static final String NAME = "SparkOperatorPeaks";

  private final RpcEnv env;
  private final Peaks peaks;

  private PeaksEndpoint(RpcEnv env, Peaks peaks) {
    this.env = env;
    this.peaks = peaks;
  }

  static void open(RpcEnv env, Peaks peaks) {
    env.setupEndpoint(NAME, new PeaksEndpoint(env, peaks));
  }

  @Override
  public RpcEnv rpcEnv() {
    return env;
  }

  @Override
  public PartialFunction<Object, BoxedUnit> receive() {
    return new AbstractPartialFunction<Object, BoxedUnit>() {
      @Override
      public boolean isDefinedAt(Object message) {
        return message instanceof long[];
      }

      @Override
      public BoxedUnit apply(Object message) {
        peaks.merge((long[]) message);
        return BoxedUnit.UNIT;
      }
    };
  }
}
