import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flume.Event;
import org.apache.flume.api.RpcClient;
import org.apache.flume.api.RpcClientFactory;
import org.apache.flume.event.EventBuilder;

/** An application that uses Flume's client. Each argument is the text of one client's properties. */
public class Append {
  public static void main(String[] clients) {
    try {
      for (String text : clients) send(text);
    } catch (Exception error) {
      error.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  static void send(String text) throws Exception {
    Properties properties = new Properties();
    properties.load(new StringReader(text));
    RpcClient client = RpcClientFactory.getInstance(properties);
    client.append(EventBuilder.withBody("alone", UTF_8, Map.of("__proto__", "café")));
    List<Event> batch = new ArrayList<>();
    batch.add(EventBuilder.withBody(new byte[0]));
    batch.add(EventBuilder.withBody(new byte[] {0, (byte) 0xff, (byte) 0x80}));
    batch.add(EventBuilder.withBody("x".repeat(300_000), UTF_8));
    for (int n = 0; n < 250; n++) batch.add(EventBuilder.withBody("event " + n, UTF_8, Map.of("n", "" + n)));
    client.appendBatch(batch);
    client.close();
  }
}
