import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Properties;

/** Prints what Java reads from a properties file on standard input: KEY:VALUE, each as hexadecimal UTF-8. */
public final class ReadProperties {
  private static String hex(Object text) {
    return HexFormat.of().formatHex(text.toString().getBytes(StandardCharsets.UTF_8));
  }

  public static void main(String[] arguments) throws Exception {
    final Properties properties = new Properties();
    properties.load(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    properties.forEach((key, value) -> System.out.println(hex(key) + ":" + hex(value)));
  }
}
