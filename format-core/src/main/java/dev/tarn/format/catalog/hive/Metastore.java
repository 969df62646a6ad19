package dev.tarn.format.catalog.hive;

import dev.tarn.format.catalog.Secrets;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** One connection to a metastore, used by one thread at a time and reopened when it breaks. */
final class Metastore implements AutoCloseable {
  private final HiveConf configuration;
  private final Secrets secrets;
  private @Nullable IMetaStoreClient client;

  Metastore(Map<String, String> hadoopSettings) {
    Configuration hadoop = new Configuration();
    hadoopSettings.forEach(hadoop::set);
    this.configuration = new HiveConf(hadoop, Metastore.class);
    // HiveConf lays hive-site.xml over what it is given.
    hadoopSettings.forEach(configuration::set);
    if (isEmbedded()) {
      // As Spark sets up the same database.
      configuration.setBoolean("hive.metastore.schema.verification", false);
      configuration.setBoolean("datanucleus.schema.autoCreateAll", true);
    }
    this.secrets = new Secrets(hadoopSettings);
  }

  /** A request. It catches the refusals that it expects; any other is a failure. */
  interface Request<T> {
    T on(IMetaStoreClient client) throws TException;
  }

  /** Spark's embedded metastore has no lock tables, and only this process can open it. */
  boolean usesLocks() {
    return !isEmbedded() && configuration.getBoolean("iceberg.engine.hive.lock-enabled", true);
  }

  /** Makes a request that is safe to repeat. */
  synchronized <T> T read(Request<T> request) {
    try {
      try {
        return request.on(connected());
      } catch (TTransportException e) {
        close();
        return request.on(connected());
      }
    } catch (TException e) {
      throw failure(ErrorCode.CATALOG_FAILURE, e);
    }
  }

  /** Makes a request once. A metastore can report a failure for a change that it has made. */
  synchronized <T> T change(Request<T> request) {
    IMetaStoreClient open = read(connection -> connection);
    try {
      return request.on(open);
    } catch (TException e) {
      throw failure(ErrorCode.COMMIT_OUTCOME_UNKNOWN, e);
    }
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.close();
      client = null;
    }
  }

  private boolean isEmbedded() {
    return configuration.getVar(HiveConf.ConfVars.METASTOREURIS).isBlank();
  }

  private IMetaStoreClient connected() throws TException {
    if (client == null) {
      client = new HiveMetaStoreClient(configuration);
    }
    return client;
  }

  private TarnException failure(ErrorCode code, TException cause) {
    close();
    return new TarnException(
        code,
        secrets.hideIn(
            "The Hive metastore %s failed: %s"
                .formatted(configuration.getVar(HiveConf.ConfVars.METASTOREURIS), cause)),
        secrets.safeCause(cause));
  }
}
