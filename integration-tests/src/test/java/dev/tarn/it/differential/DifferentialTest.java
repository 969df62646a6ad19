package dev.tarn.it.differential;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tarn.it.Checkout;
import dev.tarn.it.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Each seed makes a random table, which Tarn and Iceberg change in turn. After every step both must
 * read what a {@link Model} holds, and at the end Tarn must for every past snapshot.
 *
 * <p>System properties: {@code differential.seed} is the first seed; {@code differential.tables}
 * how many to run; and {@code differential.seconds} runs further seeds until that time is up.
 */
class DifferentialTest {
  private static final int STEPS = 20;

  @TestFactory
  Stream<DynamicTest> bothEnginesAgreeWithTheModel() {
    long first = Long.getLong("differential.seed", 1);
    long tables = Long.getLong("differential.tables", 3);
    Instant end = Instant.now().plusSeconds(Long.getLong("differential.seconds", 0));
    return LongStream.iterate(
            first, seed -> seed < first + tables || Instant.now().isBefore(end), seed -> seed + 1)
        .mapToObj(seed -> dynamicTest("seed " + seed, () -> run(seed)));
  }

  private static void run(long seed) throws IOException {
    Subject table = new Subject(seed);
    try {
      changeAndCheck(table);
    } catch (Exception | AssertionError e) {
      Path folder = Checkout.root().resolve("integration-tests/target/differential");
      Path log = Files.write(Files.createDirectories(folder).resolve(seed + ".sql"), table.log);
      throw new AssertionError("Seed %d, after the statements in %s".formatted(seed, log), e);
    }
  }

  private static void changeAndCheck(Subject table) {
    Dice dice = table.dice;
    TableChanges definition = new TableChanges(table, dice);
    RowChanges rows = new RowChanges(table, dice);
    Checks checks = new Checks(table, dice);
    List<Runnable> steps = steps(rows, definition);
    table.engine = dice.pick(List.of(Engine.values()));
    definition.create();
    for (int step = 0; step < STEPS; step++) {
      table.engine = table.usableByIceberg && dice.oneIn(3) ? Engine.ICEBERG : Engine.TARN;
      int statements = table.log.size();
      (table.model.rows().isEmpty() ? (Runnable) rows::insert : dice.pick(steps)).run();
      if (table.log.size() > statements) {
        checks.currentState();
      }
    }
    checks.everyPastSnapshot();
  }

  /** Each kind of step, as often as it should come. */
  private static List<Runnable> steps(RowChanges rows, TableChanges table) {
    return Stream.of(
            times(4, rows::insert),
            times(2, rows::insertMany),
            times(4, rows::delete),
            times(4, rows::update),
            times(4, rows::merge),
            times(1, rows::overwriteAll),
            times(1, rows::overwritePartitions),
            times(2, table::addColumn),
            times(2, table::dropColumn),
            times(2, table::renameColumn),
            times(2, table::widenColumn),
            times(1, table::moveColumn),
            times(3, table::changePartitioning),
            times(1, table::changeWriteOrder),
            times(2, table::changeWriteModes),
            times(3, table::maintain),
            times(1, table::travelBack),
            times(1, table::cleanUp),
            times(2, new EqualityDelete(rows.table(), rows.dice())))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Runnable> times(int weight, Runnable step) {
    return Collections.nCopies(weight, step);
  }
}
