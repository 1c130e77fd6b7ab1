package sparkoperator.listener;

import org.slf4j.LoggerFactory;

/** Keeps a fault in measuring from reaching the job. */
final class Guard {
  interface Action {
    void run() throws Exception;
  }

  private Guard() {}

  /** Also catches errors, such as those of a Spark that lacks a method. Returns whether the action finished. */
  static boolean run(Action action) {
    try {
      action.run();
      return true;
    } catch (Throwable fault) {
      // At a higher level, the diagnosis of a failed job could take this for its cause.
      LoggerFactory.getLogger(Guard.class).debug("Could not measure", fault);
      return false;
    }
  }

  /** Runs the action at once and after each pause, in a thread that never keeps the JVM alive. */
  static void repeat(String name, long pauseMillis, Action action) {
    Thread thread = new Thread(() -> {
      do {
        run(action);
      } while (run(() -> Thread.sleep(pauseMillis)));
    }, name);
    thread.setDaemon(true);
    // Spark's own handler would end an executor if the heap ran out while a fault was being logged.
    thread.setUncaughtExceptionHandler((ended, fault) -> {});
    thread.start();
  }
}
