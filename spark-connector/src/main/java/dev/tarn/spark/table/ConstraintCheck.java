package dev.tarn.spark.table;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.evolution.ColumnProperties;
import dev.tarn.format.metadata.AsOf;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.scan.RequiredColumns;
import dev.tarn.format.scan.TableScan;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MapType;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.StructType;
import dev.tarn.spark.convert.ColumnDeclarations;
import dev.tarn.spark.source.ReadOptions;
import dev.tarn.spark.source.TableHandle;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.VarcharType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;

/**
 * Holds stored rows to CHECK and NOT NULL where no write tests them: when a branch takes over
 * existing files, and when a constraint is new. It queries the version that is about to be
 * committed, and reads nothing if no constraint is in doubt.
 */
public final class ConstraintCheck {
  private static final String MEND_ROWS = "Update or delete those rows first.";
  private static final String ALLOW_NULLS = "Run ALTER COLUMN ... DROP NOT NULL first.";
  private static final String REWRITE_FILES =
      "Call rewrite_data_files with the option rewrite-all first.";

  private final TableHandle handle;
  private final TableMetadata before;
  private final TableMetadata after;
  private final Table next;
  private List<Field> limited = List.of();

  /** Prepares to check what {@code changes} make of {@code base}, a version of the table. */
  public ConstraintCheck(TableHandle handle, Table base, List<Change> changes) {
    this.handle = handle;
    this.before = base.metadata();
    this.after = before.apply(changes);
    this.next = base.withMetadata(after);
  }

  /** Makes an operation fail if it would leave a branch with a row that breaks a constraint. */
  public static Operation guarding(TableHandle table, Operation operation) {
    return checking(table, operation, check -> check.run(Set.of()));
  }

  /** The same for files that no write has seen, whose strings may be too long as well. */
  public static Operation guardingWithLengths(TableHandle table, Operation operation) {
    return checking(
        table,
        operation,
        check -> {
          check.limited =
              check.after.schema().allFields().stream().filter(check::isLimited).toList();
          check.run(Set.of());
        });
  }

  private static Operation checking(
      TableHandle table, Operation operation, Consumer<ConstraintCheck> check) {
    return attempt -> {
      List<Change> changes = operation.changesFrom(attempt);
      check.accept(new ConstraintCheck(table, attempt.table(), changes));
      return changes;
    };
  }

  /** Checks every branch but those whose rows the caller knows to fit. */
  public void run(Set<String> knownToFit) {
    after
        .refs()
        .forEach(
            (name, ref) -> {
              if (ref.isBranch() && !knownToFit.contains(name)) {
                check(name, after.head(name).orElseThrow());
              }
            });
  }

  private void check(String branch, Snapshot head) {
    Optional<Snapshot> previous = before.head(branch).or(before::currentSnapshot);
    boolean moves = previous.filter(snapshot -> snapshot.id() == head.id()).isEmpty();
    Map<String, String> checks = new LinkedHashMap<>(Constraints.conditions(after.properties()));
    if (!moves) {
      checks.entrySet().removeAll(Constraints.conditions(before.properties()).entrySet());
    }
    List<Field> required =
        RequiredColumns.tightened(
            after.schema(), moves ? after.schemas() : List.of(before.schema()));
    if (checks.isEmpty() && required.isEmpty() && (limited.isEmpty() || !moves)) {
      return;
    }
    TableScan all = TableScan.of(next.storage(), after, head);
    TableScan scan =
        previous
            .filter(start -> moves && onlyAppends(start, head))
            .map(start -> all.appendsAfter(start.id()))
            .orElse(all);
    Dataset<Row> rows = rowsOf(scan, head, required);
    required.forEach(field -> checkRequired(field, rows, scan, branch, moves));
    limited.forEach(field -> checkLength(field, rows, branch));
    checks.forEach(
        (name, condition) -> {
          if (!rows.where(functions.not(functions.expr(condition))).isEmpty()) {
            throw refused(
                "A row %s breaks the constraint '%s', CHECK (%s). %s"
                    .formatted(
                        place(branch, moves),
                        name,
                        condition,
                        moves ? "Mend the rows or drop the constraint first." : MEND_ROWS));
          }
        });
  }

  private void checkRequired(
      Field field, Dataset<Row> rows, TableScan scan, String branch, boolean moves) {
    List<Field> path = after.schema().path(field.id());
    String name = after.schema().nameOf(field.id());
    if (!rows.where(holds(quoted(path.get(0)), path, value -> value + " IS NULL")).isEmpty()) {
      throw refused(
          "Column '%s' holds NULL %s. %s"
              .formatted(name, place(branch, moves), moves ? ALLOW_NULLS : MEND_ROWS));
    }
    RequiredColumns.fileWithout(scan, field)
        .ifPresent(
            file -> {
              throw refused(
                  "Column '%s' cannot be NOT NULL while the file %s %s lacks it. %s"
                      .formatted(
                          name, file, place(branch, moves), moves ? ALLOW_NULLS : REWRITE_FILES));
            });
  }

  private boolean isLimited(Field field) {
    return field.type() == Primitive.STRING
        && after.properties().containsKey(ColumnProperties.typeKey(field.id()));
  }

  private void checkLength(Field field, Dataset<Row> rows, String branch) {
    DataType type = ColumnDeclarations.typeOf(field, after.properties());
    int limit = type instanceof CharType fixed ? fixed.length() : ((VarcharType) type).length();
    List<Field> path = after.schema().path(field.id());
    String tooLong = holds(quoted(path.get(0)), path, value -> "length(" + value + ") > " + limit);
    if (!rows.where(tooLong).isEmpty()) {
      throw refused(
          "Column '%s' holds a value too long for %s %s. Widen the column first."
              .formatted(after.schema().nameOf(field.id()), type.sql(), place(branch, true)));
    }
  }

  private boolean onlyAppends(Snapshot start, Snapshot head) {
    return after.isAncestor(start.id(), head.id())
        && after
            .ancestors(head.id())
            .takeWhile(snapshot -> snapshot.id() != start.id())
            .allMatch(snapshot -> snapshot.operation().equals(Snapshot.APPEND));
  }

  /** The doubtful fields are read as optional, or Spark would take it that they hold no NULL. */
  private Dataset<Row> rowsOf(TableScan scan, Snapshot head, List<Field> doubtful) {
    Schema schema = RequiredColumns.loosened(after.schema(), doubtful);
    TableHandle version =
        new TableHandle(
            handle.catalogName(), handle.catalog(), next, new AsOf.Id(head.id()), schema, null);
    Long start = scan.appendedAfter();
    Map<String, String> options =
        start == null ? Map.of() : Map.of(ReadOptions.START_SNAPSHOT_ID.name(), start.toString());
    TarnTable table =
        new TarnTable(version) {
          @Override
          public ScanBuilder newScanBuilder(CaseInsensitiveStringMap unused) {
            return super.newScanBuilder(new CaseInsensitiveStringMap(options));
          }
        };
    return Dataset.ofRows(
        SparkSession.active(), DataSourceV2Relation.create(table, Option.empty(), Option.empty()));
  }

  /**
   * SQL for whether the last field of a path passes a test, given SQL for the value of the first. A
   * field of a struct that is itself NULL does not count.
   */
  private static String holds(String value, List<Field> path, UnaryOperator<String> test) {
    if (path.size() == 1) {
      return test.apply(value);
    }
    List<Field> rest = path.subList(1, path.size());
    Field child = rest.get(0);
    if (path.get(0).type() instanceof StructType) {
      return value + " IS NOT NULL AND " + holds(value + "." + quoted(child), rest, test);
    }
    String items =
        path.get(0).type() instanceof MapType map
            ? (child.equals(map.key()) ? "map_keys(%s)" : "map_values(%s)").formatted(value)
            : value;
    return "exists(%s, item -> %s)".formatted(items, holds("item", rest, test));
  }

  private static String quoted(Field field) {
    return QuotingUtils.quoteIdentifier(field.name());
  }

  private String place(String branch, boolean moves) {
    return (moves ? "in what branch '%s' of %s would get" : "on branch '%s' of %s")
        .formatted(branch, next.name());
  }

  private static TarnException refused(String message) {
    return new TarnException(ErrorCode.SCHEMA_MISMATCH, message);
  }
}
