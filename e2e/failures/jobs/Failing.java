import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Fails as its argument says. */
public final class Failing {
  public static void main(String[] arguments) {
    new IllegalStateException("an earlier trouble, which was caught").printStackTrace();
    if (arguments[0].equals("exit")) {
      System.out.println("carrying on");
      System.exit(3);
    }
    List<byte[]> hoard = new ArrayList<>();
    while (arguments[0].equals("heap")) {
      hoard.add(new byte[100 << 20]);
    }
    throw new IllegalStateException("the load failed", new UncheckedIOException(new IOException("the disk is full")));
  }
}
