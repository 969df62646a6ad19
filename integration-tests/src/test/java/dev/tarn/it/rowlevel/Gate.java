package dev.tarn.it.rowlevel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.it.Engine;
import dev.tarn.it.Lake;
import dev.tarn.it.Session;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/**
 * Stages a race. The SQL function {@code gate(n)} returns n, but its first call holds its statement
 * until a rival's have committed.
 */
public final class Gate {
  private static final Map<String, Gate> OPEN = new ConcurrentHashMap<>();
  private static final long TIMEOUT_SECONDS = 60;

  private final String id = UUID.randomUUID().toString();
  private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();
  private final Session slow;

  public Gate(Lake lake) {
    slow = lake.newSession(Engine.TARN);
    String key = id;
    UDF1<Integer, Integer> gate =
        value -> {
          Gate first = OPEN.remove(key);
          if (first != null) {
            first.reached.complete(true);
            first.released.get(TIMEOUT_SECONDS, TimeUnit.SECONDS);
          }
          return value;
        };
    slow.spark().udf().register("gate", gate, DataTypes.IntegerType);
  }

  /** The session in which the statement runs. */
  Session session() {
    return slow;
  }

  /** Runs a statement that calls {@code gate}, and runs {@code rival} while it waits there. */
  public void race(String statement, Runnable rival) {
    race(() -> slow.run(statement), rival);
  }

  void race(Runnable statement, Runnable rival) {
    OPEN.put(id, this);
    CompletableFuture<Void> done =
        CompletableFuture.runAsync(statement, work -> new Thread(work).start());
    try {
      CompletableFuture.anyOf(reached, done).join();
      assertThat(reached).as("the statement reached the gate").isCompleted();
      try {
        rival.run();
      } finally {
        released.complete(true);
      }
      done.join();
    } catch (CompletionException e) {
      throw new IllegalStateException(e.getCause().getMessage(), e.getCause());
    }
  }
}
