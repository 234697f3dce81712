import java.io.File;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.rest.RESTServer;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hadoop.hbase.zookeeper.ZKUtil;
import org.apache.hadoop.hbase.zookeeper.ZKWatcher;
import org.apache.log4j.BasicConfigurator;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.SimpleLayout;

/** Runs any of `zookeeper`, `server` (a master and a region server) and `gateway`, and prints `ready`. */
public class Standalone {
  public static void main(String[] args) {
    BasicConfigurator.configure(new ConsoleAppender(new SimpleLayout(), ConsoleAppender.SYSTEM_ERR));
    Logger.getRootLogger().setLevel(Level.WARN);
    try {
      if (List.of(args).contains("zookeeper")) startZooKeeper(HBaseConfiguration.create());
      if (List.of(args).contains("server")) startServer(HBaseConfiguration.create());
      if (List.of(args).contains("gateway")) new RESTServer(HBaseConfiguration.create()).run();
      System.out.println("ready");
      Thread.currentThread().join();
    } catch (Throwable error) {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static void startZooKeeper(Configuration conf) throws Exception {
    var zookeeper = new MiniZooKeeperCluster(conf);
    zookeeper.addClientPort(conf.getInt("hbase.zookeeper.property.clientPort", 0));
    var directory = new File(conf.get("hbase.tmp.dir"), "zookeeper");
    if (zookeeper.startup(directory) < 0) throw new IllegalStateException("ZooKeeper's port is in use");
  }

  private static void startServer(Configuration conf) throws Exception {
    // As HBase's own scripts do after a crash, so as not to wait for the dead server's sessions to expire.
    try (var watcher = new ZKWatcher(conf, "restart", null)) {
      ZKUtil.deleteNodeFailSilent(watcher, watcher.getZNodePaths().masterAddressZNode);
      ZKUtil.deleteChildrenRecursively(watcher, watcher.getZNodePaths().rsZNode);
    }
    new LocalHBaseCluster(conf, 1, 1).startup();
  }
}
