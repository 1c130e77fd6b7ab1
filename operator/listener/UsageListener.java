package sparkoperator.listener;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.Resubmitted$;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.executor.ExecutorMetrics;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerApplicationStart;
import org.apache.spark.scheduler.SparkListenerBlockManagerAdded;
import org.apache.spark.scheduler.SparkListenerBlockUpdated;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.storage.RDDInfo;
import scala.collection.Iterator;
import sparkoperator.listener.Summary.Figure;

/** Adds the events of one SparkContext to the driver's summary. Spark calls it from one thread. */
public final class UsageListener extends SparkListener {
  private static final String LISTENERS = "spark.extraListeners";
  private static final String LAST_IN_LIST = "," + UsageListener.class.getName();
  // An executor exits with 52 when its heap runs out.
  private static final Pattern OUT_OF_MEMORY = Pattern.compile("MemoryError|OOMKilled|JVM OOM|code 52\\b");
  private static final Method TASK_PEAK = findTaskPeak();

  private final Summary summary = Summary.OF_THIS_DRIVER;
  private final CachedBlocks cached = new CachedBlocks();
  private final Map<String, Integer> slotsByExecutor = new HashMap<>();
  private int coresForEachTask = 1;
  private long slots;
  private long runningTasks;
  private long poolBytes;
  private long countedUntil; // The time up to which slots are counted.
  private long runCountedUntil;
  private long gcMillisCounted;

  /** Has the context that is being made register this listener, after the job's own. */
  static void enlist(SparkConf conf) {
    new UsageListener(conf.clone()); // If this class cannot be linked, it fails here and not in Spark.
    conf.set(LISTENERS, conf.get(LISTENERS, "") + LAST_IN_LIST);
  }

  public UsageListener(SparkConf conf) {
    Guard.run(() -> {
      // Spark has read the list. The job may hand its properties to a JVM that lacks our jar.
      String own = conf.get(LISTENERS, "").replace(LAST_IN_LIST, "");
      if (own.isEmpty()) {
        conf.remove(LISTENERS);
      } else {
        conf.set(LISTENERS, own);
      }
      coresForEachTask = Math.max(conf.getInt("spark.task.cpus", 1), 1);
      gcMillisCounted = Sampler.gcMillis();
    });
  }

  @Override
  public void onApplicationStart(SparkListenerApplicationStart event) {
    Guard.run(() -> runCountedUntil = event.time());
  }

  @Override
  public void onApplicationEnd(SparkListenerApplicationEnd event) {
    Guard.run(() -> {
      countUntil(event.time());
      slots = 0;
      slotsByExecutor.clear();
    });
  }

  @Override
  public void onExecutorAdded(SparkListenerExecutorAdded event) {
    Guard.run(() -> {
      countUntil(event.time());
      int added = event.executorInfo().totalCores() / coresForEachTask;
      if (slotsByExecutor.putIfAbsent(event.executorId(), added) == null) slots += added;
    });
  }

  @Override
  public void onExecutorRemoved(SparkListenerExecutorRemoved event) {
    Guard.run(() -> {
      countUntil(event.time());
      Integer removed = slotsByExecutor.remove(event.executorId());
      if (removed != null) slots -= removed;
    });
  }

  @Override
  public void onBlockManagerAdded(SparkListenerBlockManagerAdded event) {
    Guard.run(() -> {
      Object onHeap = event.maxOnHeapMem().isDefined() ? event.maxOnHeapMem().get() : event.maxMem();
      poolBytes = (Long) onHeap;
      peaksOf(event.blockManagerId().executorId()).raise(Peaks.Kind.POOL, poolBytes);
    });
  }

  @Override
  public void onBlockUpdated(SparkListenerBlockUpdated event) {
    Guard.run(() -> summary.add(Figure.EVICTED_BYTES, cached.update(event.blockUpdatedInfo())));
  }

  @Override
  public void onStageCompleted(SparkListenerStageCompleted event) {
    Guard.run(() -> {
      StageInfo stage = event.stageInfo();
      // In case the context never reports its end.
      if (stage.completionTime().isDefined()) countUntil((Long) stage.completionTime().get());
      int finishedTasks = stage.failureReason().isEmpty() ? stage.numTasks() : 0;
      // Scala 2.12 and 2.13 have different types for this list.
      Object rdds = StageInfo.class.getMethod("rddInfos").invoke(stage);
      for (Iterator<?> each = ((scala.collection.Iterable<?>) rdds).iterator(); each.hasNext();) {
        summary.add(Figure.EVICTED_BYTES, cached.unfitted((RDDInfo) each.next(), finishedTasks, poolBytes));
      }
    });
  }

  @Override
  public void onTaskStart(SparkListenerTaskStart event) {
    // A task's start is often reported before the end of the one whose slot it took.
    Guard.run(() -> summary.raise(Figure.PEAK_TASKS, Math.min(++runningTasks, slots)));
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    Guard.run(() -> {
      if (event.reason() instanceof Resubmitted$) return; // It ended before, and now its output is lost.
      runningTasks = Math.max(runningTasks - 1, 0);
      if (event.reason() instanceof TaskFailedReason
          && OUT_OF_MEMORY.matcher(((TaskFailedReason) event.reason()).toErrorString()).find()) {
        summary.add(Figure.OUT_OF_MEMORY_TASKS, 1);
      }
      Peaks peaks = peaksOf(event.taskInfo().executorId());
      if (event.taskMetrics() == null) {
        summary.add(Figure.TASK_MILLIS, event.taskInfo().duration());
      } else {
        addTask(event.taskMetrics(), peaks);
      }
      if (event.taskExecutorMetrics() != null) addPolled(event.taskExecutorMetrics(), peaks);
    });
  }

  @Override
  public void onExecutorMetricsUpdate(SparkListenerExecutorMetricsUpdate event) {
    Guard.run(() -> {
      for (Iterator<ExecutorMetrics> each = event.executorUpdates().valuesIterator(); each.hasNext();) {
        addPolled(each.next(), peaksOf(event.execId()));
      }
    });
  }

  private void addTask(TaskMetrics task, Peaks peaks) throws ReflectiveOperationException {
    summary.add(Figure.TASK_MILLIS,
                task.executorDeserializeTime() + task.executorRunTime() + task.resultSerializationTime());
    summary.add(Figure.TASK_GC_MILLIS, task.jvmGCTime());
    summary.add(Figure.SPILLED_BYTES, task.memoryBytesSpilled());
    summary.add(Figure.INPUT_BYTES, task.inputMetrics().bytesRead() + task.shuffleReadMetrics().totalBytesRead());
    if (TASK_PEAK != null) peaks.raise(Peaks.Kind.EXECUTION, (Long) TASK_PEAK.invoke(task));
  }

  /** What Spark itself polls. It is all that is known of an executor that has not loaded our jar. */
  private static void addPolled(ExecutorMetrics metrics, Peaks peaks) {
    peaks.raise(Peaks.Kind.HEAP, metrics.getMetricValue("JVMHeapMemory"));
    peaks.raise(Peaks.Kind.EXECUTION, metrics.getMetricValue("OnHeapExecutionMemory"));
    peaks.raise(Peaks.Kind.STORAGE, metrics.getMetricValue("OnHeapStorageMemory"));
    peaks.raise(Peaks.Kind.JVM_RESIDENT, metrics.getMetricValue("ProcessTreeJVMRSSMemory"));
    peaks.raise(Peaks.Kind.PYTHON_RESIDENT, metrics.getMetricValue("ProcessTreePythonRSSMemory"));
  }

  /** In local mode, the one executor is called "driver". */
  private Peaks peaksOf(String executorId) {
    return executorId.equals("driver") ? summary.driver : summary.executor;
  }

  private void countUntil(long time) {
    if (time > countedUntil) {
      summary.add(Figure.SLOT_MILLIS, slots * (time - countedUntil));
      countedUntil = time;
    }
    if (runCountedUntil != 0 && time > runCountedUntil) {
      summary.add(Figure.RUN_MILLIS, time - runCountedUntil);
      runCountedUntil = time;
    }
    long gcMillis = Sampler.gcMillis();
    summary.add(Figure.DRIVER_GC_MILLIS, gcMillis - gcMillisCounted);
    gcMillisCounted = gcMillis;
  }

  /** From Spark 4.0 on, a task knows its exact peak, which a sample may miss. Before that, null. */
  private static Method findTaskPeak() {
    try {
      return TaskMetrics.class.getMethod("peakOnHeapExecutionMemory");
    } catch (NoSuchMethodException older) {
      return null;
    }
  }
}
