package dev.tarn.it.rowlevel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.manifest.Parallel;
import dev.tarn.it.Engine;
import dev.tarn.it.Lake;
import dev.tarn.it.Session;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Several writers change one table at once. The result must be that of their statements, one at a
 * time, in the order of their commits. Set {@code concurrency.seed} and {@code
 * concurrency.statements} for other and longer runs.
 */
class ConcurrentWritersTest {
  private static final long SEED = Long.getLong("concurrency.seed", 1);
  private static final int STATEMENTS_EACH = Integer.getInteger("concurrency.statements", 6);
  private static final int WRITERS = 4;
  private static final int ACCOUNTS = 8;

  /** A statement, and what it does to balances by account. */
  private record Step(String sql, Consumer<Map<Integer, Long>> effect) {}

  private final Lake lake = Lake.create();
  private final Map<String, Step> acknowledged = new ConcurrentHashMap<>();

  @ParameterizedTest(name = "version {0}, {1}")
  @CsvSource({"2, merge-on-read", "3, merge-on-read", "3, copy-on-write"})
  void equalsTheStatementsReplayedInCommitOrder(int version, String mode) {
    lake.run(
        """
        CREATE TABLE accounts (id INT, balance BIGINT) TBLPROPERTIES ('format-version' = '%d',
          'write.delete.mode' = '%2$s', 'write.update.mode' = '%2$s', 'write.merge.mode' = '%2$s')\
        """
            .formatted(version, mode),
        "INSERT INTO accounts SELECT id, 100 FROM range(0, %d, 1, 1)".formatted(ACCOUNTS));
    Parallel.map(IntStream.range(0, WRITERS).boxed().toList(), this::write);

    Map<Integer, Long> model = new TreeMap<>();
    IntStream.range(0, ACCOUNTS).forEach(id -> model.put(id, 100L));
    List<String> order =
        lake.rows(
            "SELECT summary['step'] FROM %s.accounts.snapshots WHERE summary['step'] IS NOT NULL ORDER BY committed_at"
                .formatted(lake.namespace()));
    order.forEach(step -> acknowledged.get(step).effect().accept(model));
    List<String> expected =
        model.entrySet().stream().map(e -> e.getKey() + " | " + e.getValue()).toList();
    assertThat(order).doesNotHaveDuplicates().hasSizeGreaterThan(WRITERS * STATEMENTS_EACH / 3);
    assertThat(lake.rows("SELECT * FROM accounts ORDER BY id")).isEqualTo(expected);
    assertThat(lake.iceberg().rows("SELECT * FROM accounts ORDER BY id")).isEqualTo(expected);
  }

  private int write(int writer) {
    Session session = lake.newSession(Engine.TARN);
    Random random = new Random(SEED * 7919 + writer * 104_729L);
    for (int number = 0; number < STATEMENTS_EACH; number++) {
      String name = writer + "-" + number;
      Step step = randomStep(random, ACCOUNTS + number * WRITERS + writer);
      session.spark().conf().set("spark.sql.iceberg.snapshot-property.step", name);
      session.run(step.sql());
      acknowledged.put(name, step);
    }
    return writer;
  }

  private static Step randomStep(Random random, int unusedId) {
    int from = random.nextInt(ACCOUNTS);
    int to = (from + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS;
    long amount = 1 + random.nextInt(80);
    return switch (random.nextInt(7)) {
      case 0 ->
          new Step(
              "INSERT INTO accounts VALUES (%d, %d)".formatted(unusedId, amount),
              model -> model.put(unusedId, amount));
      case 1 ->
          new Step(
              "DELETE FROM accounts WHERE balance < %d".formatted(amount),
              model -> model.values().removeIf(balance -> balance < amount));
      case 2 ->
          new Step(
              "DELETE FROM accounts WHERE id = %d AND balance %% 2 = 0".formatted(from),
              model -> model.computeIfPresent(from, (id, n) -> n % 2 == 0 ? null : n));
      case 3, 4 ->
          new Step(
              """
              MERGE INTO accounts t USING (SELECT %d AS id, %dL AS balance) s ON t.id = s.id
              WHEN MATCHED THEN UPDATE SET balance = t.balance * 2 + s.balance
              WHEN NOT MATCHED THEN INSERT *\
              """
                  .formatted(to, amount),
              model -> model.merge(to, amount, (old, more) -> old * 2 + more));
      default -> transfer(from, to, amount);
    };
  }

  /** Moves money only if both accounts exist and the first has enough. */
  private static Step transfer(int from, int to, long amount) {
    return new Step(
        """
        UPDATE accounts SET balance = balance + IF(id = %1$d, -%3$d, %3$d) WHERE id IN (%1$d, %2$d)
        AND (SELECT count(*) FROM accounts WHERE id = %2$d OR (id = %1$d AND balance >= %3$d)) = 2\
        """
            .formatted(from, to, amount),
        model -> {
          if (model.getOrDefault(from, 0L) >= amount && model.containsKey(to)) {
            model.merge(from, -amount, Long::sum);
            model.merge(to, amount, Long::sum);
          }
        });
  }
}
