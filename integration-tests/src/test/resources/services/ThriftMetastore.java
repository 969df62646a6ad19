import java.net.InetSocketAddress;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/**
 * Serves a Hive metastore: {@code ThriftMetastore PORT FOLDER}. Run it from source. Hive's own main
 * method would listen on every address.
 */
public final class ThriftMetastore {
  public static void main(String[] args) throws Exception {
    System.setProperty("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:hive;create=true");
    System.setProperty(
        "javax.jdo.option.ConnectionDriverName", "org.apache.derby.iapi.jdbc.AutoloadedDriver");
    System.setProperty("datanucleus.schema.autoCreateAll", "true");
    System.setProperty("datanucleus.connectionPoolingType", "DBCP");
    System.setProperty("hive.metastore.schema.verification", "false");
    System.setProperty("hive.metastore.warehouse.dir", "file:" + args[1] + "/warehouse");
    HiveConf configuration = new HiveConf();
    TxnDbUtil.prepDb(configuration);
    HiveMetaStore.HMSHandler handler = new HiveMetaStore.HMSHandler("test", configuration, false);
    TSetIpAddressProcessor<?> processor =
        new TSetIpAddressProcessor<>(RetryingHMSHandler.getProxy(configuration, handler, false));
    TServerSocket socket =
        new TServerSocket(new InetSocketAddress("127.0.0.1", Integer.parseInt(args[0])));
    new TThreadPoolServer(new TThreadPoolServer.Args(socket).processor(processor)).serve();
  }
}
