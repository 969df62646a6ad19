package dev.tarn.format.catalog.hive;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The metastore's exclusive lock on a table, which Iceberg's writers take around a commit. */
final class HiveLock {
  private static final Logger LOG = LoggerFactory.getLogger(HiveLock.class);
  private static final Duration MAX_WAIT = Duration.ofMinutes(3);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  private HiveLock() {}

  /** Runs {@code action} under the lock, if locks are in use. Be brief: no heartbeat is sent. */
  static <T> T holding(Metastore metastore, TableName name, Supplier<T> action) {
    if (!metastore.usesLocks()) {
      return action.get();
    }
    LockResponse lock = ask(metastore, request(name));
    try {
      await(metastore, lock, name);
      return action.get();
    } finally {
      release(metastore, lock.getLockid(), name);
    }
  }

  /** A request whose reply was lost may hold the lock, which would block every writer. */
  private static LockResponse ask(Metastore metastore, LockRequest request) {
    AtomicBoolean sent = new AtomicBoolean();
    return metastore.read(
        client -> {
          if (sent.getAndSet(true)) {
            for (ShowLocksResponseElement lock :
                client.showLocks(new ShowLocksRequest()).getLocks()) {
              if (request.getAgentInfo().equals(lock.getAgentInfo())) {
                client.unlock(lock.getLockid());
              }
            }
          }
          return client.lock(request);
        });
  }

  private static LockRequest request(TableName name) {
    LockComponent table =
        new LockComponent(
            LockType.EXCLUSIVE, LockLevel.TABLE, name.namespace().get(0).toLowerCase(Locale.ROOT));
    table.setTablename(name.name().toLowerCase(Locale.ROOT));
    table.setOperationType(DataOperationType.NO_TXN);
    LockRequest request = new LockRequest(List.of(table), System.getProperty("user.name"), "tarn");
    request.setAgentInfo("tarn-" + UUID.randomUUID());
    return request;
  }

  private static void await(Metastore metastore, LockResponse lock, TableName name) {
    long deadline = System.nanoTime() + MAX_WAIT.toNanos();
    LockState state = lock.getState();
    while (state == LockState.WAITING && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
      state = metastore.read(client -> client.checkLock(lock.getLockid())).getState();
    }
    if (state != LockState.ACQUIRED) {
      throw new TarnException(
          ErrorCode.CATALOG_FAILURE,
          "Could not lock %s in the Hive metastore. SHOW LOCKS in Hive tells who holds it."
              .formatted(name));
    }
  }

  private static void release(Metastore metastore, long id, TableName name) {
    try {
      metastore.read(
          client -> {
            client.unlock(id);
            return id;
          });
    } catch (TarnException e) {
      LOG.warn("Could not unlock {}; the metastore will when the lock times out", name, e);
    }
  }
}
