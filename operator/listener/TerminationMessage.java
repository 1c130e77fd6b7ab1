package sparkoperator.listener;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Adds a line to the container's termination message, but never at the cost of what would otherwise be there. */
final class TerminationMessage {
  private static final String MARKER = "\nspark-operator-measured/1 "; // As in operator/pods/termination_message.h.
  private static final int KUBELET_LIMIT = 4096; // Of a longer file it drops the beginning.

  private final Path path;
  private final boolean fallsBackToLogs;
  private volatile boolean mainMayHaveThrown = true;

  /** With fallsBackToLogs, the message of a container that fails is the end of its log, if the file is empty. */
  TerminationMessage(Path path, boolean fallsBackToLogs) {
    this.path = path;
    this.fallsBackToLogs = fallsBackToLogs;
    if (fallsBackToLogs) watchMainThread();
  }

  /** For a shutdown hook. */
  void append(String json) throws IOException {
    byte[] line = (MARKER + json + "\n").getBytes(StandardCharsets.US_ASCII);
    long size = Files.size(path);
    if (size + line.length > KUBELET_LIMIT || (size == 0 && fallsBackToLogs && !exitsWithZero())) return;
    Files.write(path, line, StandardOpenOption.APPEND);
  }

  private void watchMainThread() {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!thread.getName().equals("main")) continue;
      Thread.UncaughtExceptionHandler own = thread.getUncaughtExceptionHandler();
      thread.setUncaughtExceptionHandler((ended, exception) -> {
        mainMayHaveThrown = true;
        own.uncaughtException(ended, exception);
      });
      mainMayHaveThrown = false;
    }
  }

  /** A hook is not told the exit code. It is known to be 0 only if main returned, and nothing called exit. */
  private boolean exitsWithZero() {
    for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
      for (StackTraceElement frame : stack) {
        if (frame.getClassName().equals("java.lang.Shutdown") && frame.getMethodName().equals("exit")) return false;
      }
    }
    return !mainMayHaveThrown;
  }
}
