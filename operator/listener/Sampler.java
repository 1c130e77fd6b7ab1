package sparkoperator.listener;

import com.sun.management.GcInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.memory.MemoryManager;

/** Raises peaks to the memory that this JVM and its child processes have. */
final class Sampler {
  private static final long PAUSE_MILLIS = 50;
  private static final int SAMPLES_FOR_EACH_SCAN = 4;
  // On a node's whole process table a scan is slow, and so is made less often.
  private static final int PAUSE_FOR_EACH_SCAN_TIME = 200;

  private final Peaks peaks;
  private final Map<String, Long> collectionCounts = new HashMap<>();
  private long samples;
  private long nextScanNanos = System.nanoTime();

  Sampler(Peaks peaks) {
    this.peaks = peaks;
  }

  void start() {
    Guard.repeat("spark-operator-sampler", PAUSE_MILLIS, () -> {
      Guard.run(this::sampleSparksPool);
      if (samples++ % SAMPLES_FOR_EACH_SCAN != 0) return;
      Guard.run(this::sampleHeap);
      if (System.nanoTime() - nextScanNanos < 0) return;
      long began = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      Guard.run(this::sampleProcesses);
      long took = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - began;
      nextScanNanos = System.nanoTime() + PAUSE_FOR_EACH_SCAN_TIME * took;
    });
  }

  /** For the end of the JVM, which may come between two samples. */
  void sampleLast() {
    Guard.run(this::sampleHeap);
    Guard.run(this::sampleProcesses);
  }

  static long gcMillis() {
    long millis = 0;
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      // The cycles of ZGC and Shenandoah run beside the job. Their pauses have a bean of their own.
      if (!collector.getName().endsWith("Cycles")) millis += Math.max(collector.getCollectionTime(), 0);
    }
    return millis;
  }

  private void sampleSparksPool() {
    SparkEnv env = SparkEnv.get();
    if (env == null) return;
    MemoryManager memory = env.memoryManager();
    peaks.raise(Peaks.Kind.EXECUTION, memory.onHeapExecutionMemoryUsed());
    peaks.raise(Peaks.Kind.STORAGE, memory.onHeapStorageMemoryUsed());
  }

  private synchronized void sampleHeap() {
    peaks.raise(Peaks.Kind.HEAP, Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      Long count = collector.getCollectionCount();
      if (count.equals(collectionCounts.put(collector.getName(), count))) continue;
      GcInfo last = ((com.sun.management.GarbageCollectorMXBean) collector).getLastGcInfo();
      if (last != null) noteCollection(last, ManagementFactory.getMemoryPoolMXBeans());
    }
  }

  private void noteCollection(GcInfo collection, List<MemoryPoolMXBean> pools) {
    long before = 0;
    long after = 0;
    for (MemoryPoolMXBean pool : pools) {
      if (pool.getType() != MemoryType.HEAP) continue;
      before += collection.getMemoryUsageBeforeGc().get(pool.getName()).getUsed();
      // G1's concurrent cycle leaves the garbage in Eden where it is.
      if (!pool.getName().equals("G1 Eden Space"))
        after += collection.getMemoryUsageAfterGc().get(pool.getName()).getUsed();
    }
    peaks.raise(Peaks.Kind.HEAP, before);
    peaks.raise(Peaks.Kind.LIVE_HEAP, after);
  }

  private void sampleProcesses() throws Exception {
    peaks.raise(Peaks.Kind.JVM_RESIDENT, Processes.peakOfThisJvm());
    peaks.raise(Peaks.Kind.PYTHON_RESIDENT, Processes.peakOfDescendants());
  }
}
