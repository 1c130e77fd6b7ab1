package sparkoperator.listener;

import com.codahale.metrics.MetricRegistry;
import org.apache.spark.metrics.source.Source;

/**
 * A metrics source without metrics, which is how our code gets started. Spark only logs a source that it cannot load,
 * while a listener or a plugin that is missing from the class path fails the job.
 */
abstract class EmptySource implements Source {
  private final MetricRegistry registry = new MetricRegistry();

  @Override
  public String sourceName() {
    return "sparkOperator";
  }

  @Override
  public MetricRegistry metricRegistry() {
    return registry;
  }
}
