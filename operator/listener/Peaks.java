package sparkoperator.listener;

/** The most memory of each kind that any one JVM of a role has had. */
final class Peaks {
  enum Kind {
    HEAP("heapMiB"),
    LIVE_HEAP("liveHeapMiB"),
    EXECUTION("executionMiB"),
    STORAGE("storageMiB"),
    POOL("poolMiB"),
    JVM_RESIDENT("jvmResidentMiB"),
    PYTHON_RESIDENT("pythonResidentMiB");

    final String key;

    Kind(String key) {
      this.key = key;
    }
  }

  private final long[] mebibytes = new long[Kind.values().length];

  /** Rounds up, so that a little is not reported as nothing. */
  static long toMebibytes(long bytes) {
    return (bytes + (1 << 20) - 1) >> 20;
  }

  synchronized void raise(Kind kind, long bytes) {
    mebibytes[kind.ordinal()] = Math.max(mebibytes[kind.ordinal()], toMebibytes(bytes));
  }

  /** Takes what {@link #snapshot} returned in another JVM. */
  synchronized void merge(long[] other) {
    for (int i = 0; i < Math.min(other.length, mebibytes.length); i++) mebibytes[i] = Math.max(mebibytes[i], other[i]);
  }

  /** In MiB, by the ordinals of the kinds. */
  synchronized long[] snapshot() {
    return mebibytes.clone();
  }
}
