package dev.tarn.format.catalog.jdbc;

import dev.tarn.format.catalog.Secrets;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Lends out connections, and sorts failures into the harmless and the doubtful. */
final class Database implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Database.class);
  private static final int MAX_IDLE_CONNECTIONS = 4;

  private final Connector connector;
  private final Secrets secrets;
  private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();

  Database(Connector connector, Secrets secrets) {
    this.connector = connector;
    this.secrets = secrets;
  }

  /** Statements to run on one connection. They may be run twice. */
  interface Work<T> {
    T on(Sql sql) throws SQLException;
  }

  /** Runs statements that each stand alone. */
  <T> T run(Work<T> work) {
    connector.checkUsable();
    try {
      Connection pooled = idle.pollFirst();
      if (pooled != null) {
        try {
          return use(pooled, work);
        } catch (SQLException e) {
          // Servers close idle connections, and then probably all of them.
          close();
        }
      }
      return use(connector.connect(), work);
    } catch (SQLException e) {
      throw failure(ErrorCode.CATALOG_FAILURE, e);
    }
  }

  /**
   * Runs a transaction, and rolls it back if it answers false or breaks a key. Its first statement
   * must write, because SQLite does not wait for the lock on behalf of one that began by reading.
   */
  boolean transact(Work<Boolean> work) {
    return run(
        sql -> {
          Connection connection = sql.connection();
          connection.setAutoCommit(false);
          if (!succeeds(work, sql)) {
            connection.rollback();
            connection.setAutoCommit(true);
            return false;
          }
          try {
            connection.commit();
            connection.setAutoCommit(true);
            return true;
          } catch (SQLException e) {
            throw failure(ErrorCode.COMMIT_OUTCOME_UNKNOWN, e);
          }
        });
  }

  @Override
  public void close() {
    for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
      discard(connection);
    }
  }

  private <T> T use(Connection connection, Work<T> work) throws SQLException {
    boolean reusable = false;
    try {
      T result = work.on(new Sql(connection));
      reusable = idle.size() < MAX_IDLE_CONNECTIONS;
      return result;
    } finally {
      if (reusable) {
        idle.addFirst(connection);
      } else {
        discard(connection);
      }
    }
  }

  private static boolean succeeds(Work<Boolean> work, Sql sql) throws SQLException {
    try {
      return work.on(sql);
    } catch (SQLException e) {
      if (breaksKey(e)) {
        return false;
      }
      throw e;
    }
  }

  /** Only a taken key means that another writer won. No retry gets past any other constraint. */
  private static boolean breaksKey(SQLException failure) {
    if (failure instanceof SQLiteException sqlite) {
      return sqlite.getResultCode() == SQLiteErrorCode.SQLITE_CONSTRAINT_PRIMARYKEY
          || sqlite.getResultCode() == SQLiteErrorCode.SQLITE_CONSTRAINT_UNIQUE;
    }
    // MySQL and some others have only the general state for it.
    return "23505".equals(failure.getSQLState()) || "23000".equals(failure.getSQLState());
  }

  private void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("Could not close a connection to {}", connector.description());
    }
  }

  private TarnException failure(ErrorCode code, SQLException cause) {
    return new TarnException(
        code,
        secrets.hideIn(
            "The catalog database %s failed: %s"
                .formatted(connector.description(), cause.getMessage())),
        secrets.safeCause(cause));
  }
}
