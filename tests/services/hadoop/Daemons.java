import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.http.server.HttpFSServerWebServer;
import org.apache.hadoop.ha.HAServiceProtocol.RequestSource;
import org.apache.hadoop.ha.HAServiceProtocol.StateChangeRequestInfo;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/**
 * Runs Hadoop's daemons with the XML files on the class path, as its minicluster does, but in processes that a test
 * can kill one by one. Each argument, and then each line of input, is a command that is echoed once it is done. The
 * process ends with its input.
 */
public class Daemons {
  private static NameNode nameNode;

  public static void main(String[] commands) {
    try {
      DefaultMetricsSystem.setMiniClusterMode(true);
      for (String command : commands) run(command);
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
      for (String command; (command = input.readLine()) != null; ) run(command);
    } catch (Throwable error) {
      error.printStackTrace();
    }
    Runtime.getRuntime().halt(1);
  }

  private static void run(String command) throws Exception {
    String[] words = command.split(" ");
    switch (words[0]) {
      case "namenode" -> startNameNode(words[1]);
      case "datanode" -> startDataNode(words[1]);
      case "httpfs" -> new Thread(Daemons::runHttpFs).start();
      case "activate" ->
          nameNode.getRpcServer().transitionToActive(new StateChangeRequestInfo(RequestSource.REQUEST_BY_USER));
      default -> throw new IllegalArgumentException(command);
    }
    System.out.println("done: " + command);
  }

  /** The first NameNode formats the file system, and leaves a copy for a second one to start from. */
  private static void startNameNode(String id) throws Exception {
    Configuration conf = new HdfsConfiguration();
    File directory = new File(id).getAbsoluteFile();
    conf.set("dfs.namenode.name.dir", directory.toURI().toString());
    if (conf.get("dfs.nameservices") != null) conf.set("dfs.ha.namenode.id", id);
    if (!directory.exists()) {
      NameNode.format(new HdfsConfiguration(conf));
      FileUtils.copyDirectory(directory, new File("nn2"));
    }
    nameNode = NameNode.createNameNode(new String[0], conf);
  }

  private static void startDataNode(String id) throws Exception {
    Configuration conf = new HdfsConfiguration();
    conf.set("dfs.datanode.data.dir", new File(id).getAbsoluteFile().toURI().toString());
    DataNode dataNode = DataNode.createDataNode(new String[0], conf);
    while (!dataNode.isDatanodeFullyStarted()) Thread.sleep(20);
  }

  private static void runHttpFs() {
    try {
      HttpFSServerWebServer.main(new String[0]);
    } catch (Exception error) {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }
}
