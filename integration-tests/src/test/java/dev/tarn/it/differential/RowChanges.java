package dev.tarn.it.differential;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Statements that change rows, each beside what it does to the model. */
record RowChanges(Subject table, Dice dice) {
  private static final int BULK_ROWS = 600;
  private static final int BULK_PATTERNS = 6;

  void insert() {
    List<Map<Integer, @Nullable Object>> rows = newRows(dice.between(1, 8));
    table.run("INSERT INTO t %s", values(rows));
    table.model = table.model.adding(rows);
  }

  /** Enough rows, in runs of like ones, for several pages and row groups. */
  void insertMany() {
    List<Map<Integer, @Nullable Object>> patterns = newRows(BULK_PATTERNS);
    int length = BULK_ROWS / BULK_PATTERNS;
    List<Map<Integer, @Nullable Object>> rows = new ArrayList<>();
    for (Map<Integer, @Nullable Object> pattern : patterns) {
      for (long copy = 0; copy < length; copy++) {
        rows.add(withKey(pattern, Model.keyOf(pattern) * 100_000 + copy));
      }
    }
    String columns =
        names().map(name -> name.equals("k") ? "k * 100000 + id" : name).collect(joining(", "));
    table.run(
        "INSERT INTO t SELECT %s FROM %s, range(0, %d, 1, 1) ORDER BY k, id",
        columns, source(patterns), length);
    table.model = table.model.adding(rows);
  }

  void delete() {
    Condition where = condition();
    table.run("DELETE FROM t WHERE %s", where.sql());
    table.model = table.model.where(row -> !where.holds(row));
  }

  void update() {
    Condition where = condition();
    FieldPath path = dice.pick(table.model.paths());
    Object value = path.field().randomValue(dice);
    table.run("UPDATE t SET %s = %s WHERE %s", path, path.field().literal(value), where.sql());
    table.model =
        table.model.withRows(
            table.model.rows().stream().map(row -> where.holds(row) ? path.set(row, value) : row));
  }

  /** Deletes the matched rows with even keys, replaces the others, and inserts the rest. */
  void merge() {
    Model before = table.model;
    Map<Long, Map<Integer, @Nullable Object>> source = new HashMap<>();
    for (Map<Integer, @Nullable Object> row : newRows(dice.between(2, 8))) {
      boolean matches = !before.rows().isEmpty() && !dice.oneIn(3);
      long key = Model.keyOf(matches ? dice.pick(before.rows()) : row);
      source.put(key, withKey(row, key));
    }
    boolean prunes = dice.oneIn(4);
    table.run(
        """
        MERGE INTO t USING (SELECT * FROM %s) s ON t.k = s.k WHEN MATCHED AND t.k %% 2 = 0 THEN DELETE \
        WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * %s\
        """,
        source(List.copyOf(source.values())),
        prunes ? "WHEN NOT MATCHED BY SOURCE AND t.k % 7 = 0 THEN DELETE" : "");
    Set<Long> existing = before.rows().stream().map(Model::keyOf).collect(toSet());
    table.model =
        before
            .where(row -> !source.containsKey(Model.keyOf(row)))
            .where(row -> !prunes || Model.keyOf(row) % 7 != 0)
            .adding(
                source.values().stream()
                    .filter(
                        row -> !existing.contains(Model.keyOf(row)) || Model.keyOf(row) % 2 != 0)
                    .toList());
  }

  void overwriteAll() {
    List<Map<Integer, @Nullable Object>> rows = newRows(dice.between(1, 8));
    table.run("INSERT OVERWRITE t %s", values(rows));
    table.model = table.model.withRows(rows.stream());
  }

  /** The model knows only identity partitions, and Iceberg is wrong after a change of spec. */
  void overwritePartitions() {
    List<FieldPath> sources =
        table.model.scalars().stream()
            .filter(path -> table.partitioning.containsKey(path.field().id()))
            .toList();
    if (!table.partitioning.values().stream().allMatch("%s"::equals)
        || sources.stream().anyMatch(path -> path.field().kind().isFloatingPoint())
        || (table.isIcebergsTurn() && table.partitioningChanged)) {
      insert();
      return;
    }
    Function<Map<Integer, ?>, List<?>> partition =
        row -> sources.stream().map(path -> path.valueIn(row)).toList();
    List<Map<Integer, @Nullable Object>> rows = newRows(dice.between(1, 4));
    table.run("SET spark.sql.sources.partitionOverwriteMode = dynamic");
    table.run("INSERT OVERWRITE t %s", values(rows));
    table.run("RESET spark.sql.sources.partitionOverwriteMode");
    Set<List<?>> replaced = rows.stream().map(partition).collect(toSet());
    table.model = table.model.where(row -> !replaced.contains(partition.apply(row))).adding(rows);
  }

  /** Iceberg deletes rows whose condition is NULL, so it is told which rows by their keys. */
  private Condition condition() {
    Condition condition = Condition.random(dice, table.model);
    return table.isIcebergsTurn() ? condition.byKeys(table.model) : condition;
  }

  private List<Map<Integer, @Nullable Object>> newRows(int count) {
    return Stream.generate(() -> withKey(table.model.schema().randomFields(dice), dice.newId()))
        .limit(count)
        .toList();
  }

  private static Map<Integer, @Nullable Object> withKey(Map<Integer, ?> row, long key) {
    return new FieldPath(List.of(Model.KEY)).set(row, key);
  }

  private String source(List<Map<Integer, @Nullable Object>> rows) {
    return values(rows) + " AS v(" + names().collect(joining(", ")) + ")";
  }

  private String values(List<Map<Integer, @Nullable Object>> rows) {
    return rows.stream()
        .map(row -> table.model.schema().untyped(row).substring("struct".length()))
        .collect(joining(", ", "VALUES ", ""));
  }

  private Stream<String> names() {
    return table.model.schema().fields().stream().map(Column::name);
  }
}
