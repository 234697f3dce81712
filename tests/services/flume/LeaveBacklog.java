// Works a real file channel with interleaved transactions, and leaves these under the given directory:
//   crash      a copy made with transactions open, as a kill leaves it
//   clean      the channel itself, which is stopped once a line comes on standard input
//   encrypted  another, with one event
// Each has `pending`, the bodies that were put and not taken, in order. Arguments: directory, seed, steps.

import java.nio.file.*;
import java.security.KeyStore;
import java.util.*;
import java.util.concurrent.*;
import javax.crypto.spec.SecretKeySpec;
import org.apache.flume.*;
import org.apache.flume.channel.file.FileChannel;
import org.apache.flume.conf.Configurables;
import org.apache.flume.event.EventBuilder;

public class LeaveBacklog {
  static final Set<String> pending = new LinkedHashSet<>();
  static FileChannel channel;
  static int next;

  /** Flume binds a transaction to its thread. */
  static class Actor {
    final ExecutorService thread = Executors.newSingleThreadExecutor();
    final List<String> bodies = new ArrayList<>();
    final boolean isSink;
    Transaction open;

    Actor(boolean isSink) { this.isSink = isSink; }

    void work(int events) throws Exception {
      thread.submit(() -> {
        if (open == null) (open = channel.getTransaction()).begin();
        for (int i = 0; i < events; i++) {
          Event event = isSink ? channel.take() : EventBuilder.withBody(
              ("event " + next++ + " " + "x".repeat(next % 90)).getBytes(), Map.of("n", "" + next));
          if (event == null) return;
          if (!isSink) channel.put(event);
          bodies.add(new String(event.getBody()));
        }
      }).get();
    }

    void end(boolean commits) throws Exception {
      if (open == null) return;
      thread.submit(() -> {
        if (commits) open.commit(); else open.rollback();
        open.close();
      }).get();
      if (commits && isSink) bodies.forEach(pending::remove);
      if (commits && !isSink) pending.addAll(bodies);
      bodies.clear();
      open = null;
    }
  }

  static void start(Path home, Map<String, String> keys) {
    Context context = new Context(keys);
    context.putAll(Map.of("checkpointDir", home + "/checkpoint", "dataDirs", home + "/one," + home + "/two",
        "backupCheckpointDir", home + "/backup", "useDualCheckpoints", "true", "compressBackupCheckpoint", "true",
        "maxFileSize", "30000", "capacity", "20000", "minimumRequiredSpace", "1", "fsyncPerTransaction", "false",
        "checkpointInterval", "3600000"));
    channel = new FileChannel();
    channel.setName("c");
    Configurables.configure(channel, context);
    channel.start();
    awaitBackup();
  }

  static Object field(Object owner, Class<?> type, String name) throws Exception {
    var field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }

  static void checkpoint() throws Exception {
    Object log = field(channel, FileChannel.class, "log");
    var write = log.getClass().getDeclaredMethod("writeCheckpoint", Boolean.class);
    write.setAccessible(true);
    write.invoke(log, true);
    awaitBackup();
  }

  static void awaitBackup() {
    try {
      Object log = field(channel, FileChannel.class, "log");
      Object queue = field(log, log.getClass(), "queue");
      Object store = field(queue, queue.getClass(), "backingStore");
      var done = (Semaphore) field(store, store.getClass().getSuperclass(), "backupCompletedSema");
      done.acquire();
      done.release();
    } catch (Exception error) {
      throw new IllegalStateException(error);
    }
  }

  public static void main(String[] args) throws Exception {
    Path root = Path.of(args[0]), clean = root.resolve("clean");
    Random random = new Random(Long.parseLong(args[1]));
    int steps = Integer.parseInt(args[2]);
    Actor sink = new Actor(true);
    List<Actor> actors = List.of(new Actor(false), new Actor(false), sink);

    start(clean, Map.of());
    for (int step = 1; step <= steps; step++) {
      Actor actor = actors.get(random.nextInt(3));
      if (random.nextInt(3) > 0) actor.work(1 + random.nextInt(20));
      else actor.end(random.nextInt(5) > 0);
      if (step % (steps / 5) != 0 || step == steps) continue;
      for (Actor each : actors) each.work(3);
      checkpoint();
    }
    for (Actor each : actors) each.work(3);
    // Without its lock files, the copy is taken over with no wait.
    try (var paths = Files.walk(clean)) {
      for (Path path : paths.filter(path -> !path.endsWith("in_use.lock")).toList())
        Files.copy(path, root.resolve("crash").resolve(clean.relativize(path)));
    }
    Files.write(root.resolve("crash/pending"), pending);
    Files.write(clean.resolve("pending"), pending);
    System.out.println("running");
    System.in.read();
    for (Actor each : actors) each.end(false);
    channel.stop();

    KeyStore keys = KeyStore.getInstance("jceks");
    keys.load(null, null);
    keys.setKeyEntry("key", new SecretKeySpec(new byte[16], "AES"), "secret".toCharArray(), null);
    try (var out = Files.newOutputStream(root.resolve("keys"))) { keys.store(out, "secret".toCharArray()); }
    Files.writeString(root.resolve("password"), "secret");
    start(root.resolve("encrypted"), Map.of("encryption.activeKey", "key", "encryption.cipherProvider", "AESCTRNOPADDING",
        "encryption.keyProvider", "JCEKSFILE", "encryption.keyProvider.keys", "key",
        "encryption.keyProvider.keyStoreFile", root + "/keys", "encryption.keyProvider.keyStorePasswordFile", root + "/password"));
    Actor source = new Actor(false);
    source.work(1);
    source.end(true);
    channel.stop();
    System.exit(0);
  }
}
