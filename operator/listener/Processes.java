package sparkoperator.listener;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Resident memory in bytes, by the kernel's high-water marks, which miss no peak between two samples. Spark's own
 * process tree metrics need getconf in the image, and before 4.0 run pgrep for each process at each sample.
 */
final class Processes {
  private static final long FORKED_WITHOUT_EXEC = 0x40; // PF_FORKNOEXEC

  private Processes() {}

  static long peakOfThisJvm() {
    return highWaterMark("self");
  }

  /** The sum over those that live now. */
  static long peakOfDescendants() throws IOException {
    String self = Files.readSymbolicLink(Paths.get("/proc/self")).toString();
    Map<String, List<String>> children = new HashMap<>();
    for (String process : new File("/proc").list()) {
      if (!Character.isDigit(process.charAt(0)) || process.equals(self)) continue;
      String stat = read(process, "stat");
      // After the command, which may hold any character: state, parent, group, session, terminal, its group, flags.
      String[] fields = stat.substring(stat.lastIndexOf(')') + 1).trim().split(" ", 8);
      if (fields.length < 8) continue;
      // Until its exec, a child of the JVM shows all of the JVM's memory.
      if (fields[1].equals(self) && (Long.parseLong(fields[6]) & FORKED_WITHOUT_EXEC) != 0) continue;
      children.computeIfAbsent(fields[1], parent -> new ArrayList<>()).add(process);
    }
    long bytes = 0;
    Deque<String> parents = new ArrayDeque<>();
    for (String parent = self; parent != null; parent = parents.poll()) {
      List<String> found = children.remove(parent);
      if (found == null) continue;
      for (String child : found) bytes += highWaterMark(child);
      parents.addAll(found);
    }
    return bytes;
  }

  private static long highWaterMark(String process) {
    String status = read(process, "status");
    // gVisor keeps no such mark.
    for (String field : new String[] {"\nVmHWM:", "\nVmRSS:"}) {
      int at = status.indexOf(field);
      if (at >= 0) return Long.parseLong(status.substring(at + field.length(), status.indexOf("kB", at)).trim()) << 10;
    }
    return 0;
  }

  /** Empty if the process has ended. */
  private static String read(String process, String file) {
    try {
      return new String(Files.readAllBytes(Paths.get("/proc", process, file)), StandardCharsets.ISO_8859_1);
    } catch (IOException gone) {
      return "";
    }
  }
}
