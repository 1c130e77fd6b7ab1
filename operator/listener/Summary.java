package sparkoperator.listener;

import java.util.StringJoiner;

/** What all SparkContexts of a driver used. Its JSON is that of operator/apis/usage/measurement_codec.cc. */
final class Summary {
  enum Figure {
    SPILLED_BYTES("spilledMiB"),
    EVICTED_BYTES("evictedMiB"),
    INPUT_BYTES("inputMiB"),
    RUN_MILLIS("runMillis"),
    DRIVER_GC_MILLIS("driverGcMillis"),
    TASK_MILLIS("taskMillis"),
    TASK_GC_MILLIS("taskGcMillis"),
    SLOT_MILLIS("slotMillis"),
    PEAK_TASKS("peakTasks"),
    OUT_OF_MEMORY_TASKS("outOfMemoryTasks");

    final String key;

    Figure(String key) {
      this.key = key;
    }
  }

  static final Summary OF_THIS_DRIVER = new Summary();

  final Peaks driver = new Peaks();
  final Peaks executor = new Peaks();
  private final long[] figures = new long[Figure.values().length];

  synchronized void add(Figure figure, long amount) {
    figures[figure.ordinal()] += Math.max(amount, 0);
  }

  synchronized void raise(Figure figure, long value) {
    figures[figure.ordinal()] = Math.max(figures[figure.ordinal()], value);
  }

  synchronized String toJson() {
    StringJoiner json = new StringJoiner(",", "{", "}");
    for (Figure figure : Figure.values()) {
      long value = figures[figure.ordinal()];
      put(json, figure.key, figure.key.endsWith("MiB") ? Peaks.toMebibytes(value) : value);
    }
    return json.add("\"driver\":" + toJson(driver)).add("\"executor\":" + toJson(executor)).toString();
  }

  private static String toJson(Peaks peaks) {
    StringJoiner json = new StringJoiner(",", "{", "}");
    long[] mebibytes = peaks.snapshot();
    for (Peaks.Kind kind : Peaks.Kind.values()) put(json, kind.key, mebibytes[kind.ordinal()]);
    return json.toString();
  }

  private static void put(StringJoiner json, String key, long value) {
    if (value != 0) json.add("\"" + key + "\":" + value);
  }
}
