package dev.tarn.spark.scan;

import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.scan.ScanPlan;
import dev.tarn.format.scan.TableScan;
import dev.tarn.format.scan.TaskPacker;
import dev.tarn.format.scan.TaskReader;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.source.Splitting;
import dev.tarn.spark.source.TableHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * All that Spark and the user asked of one scan.
 *
 * @param projection the columns of {@code readSchema}, with their ids
 * @param limit how many rows are enough, or {@link #NO_LIMIT}
 * @param grouped whether no task may mix partitions, so that Spark can join them without a shuffle
 */
public record ScanRequest(
    TableHandle handle,
    CaseInsensitiveStringMap options,
    Purpose purpose,
    TableScan tableScan,
    Schema projection,
    StructType readSchema,
    long limit,
    boolean grouped) {

  public static final long NO_LIMIT = -1;

  /** No scan costs less than this share of its files: footers and row counts are always read. */
  private static final double MIN_READ_FRACTION = 0.01;

  /** What the rows are read for. */
  public enum Purpose {
    QUERY,
    /** A DELETE, UPDATE or MERGE, which changes the rows that it is given. */
    ROW_CHANGES
  }

  /** The same, for only the rows that also match {@code filter}. */
  public ScanRequest where(Expression filter) {
    return new ScanRequest(
        handle, options, purpose, tableScan.where(filter), projection, readSchema, limit, grouped);
  }

  /** The partition fields that every spec has, as far as the projected columns decide them. */
  public List<PartitionField> groupingFields() {
    TableMetadata table = handle.metadata();
    return table.spec().fields().stream()
        .filter(field -> !field.isVoid() && !(field.transform() instanceof Transform.Unknown))
        .filter(
            field -> projection.findField(field.sourceId()).filter(this::groupsAlike).isPresent())
        .filter(field -> table.specs().stream().allMatch(spec -> spec.fields().contains(field)))
        .toList();
  }

  /** Whether values that Spark calls equal share a partition, and its tuples have Spark's type. */
  private boolean groupsAlike(Field column) {
    Type stored = handle.metadata().findField(column.id()).orElse(column).type();
    return stored.equals(column.type()) && !stored.isFloatingPoint() && stored != Primitive.UUID;
  }

  ScanPlan plan() {
    ScanPlan plan = tableScan.plan();
    return limit == NO_LIMIT ? plan : plan.withTasks(Limits.enoughFor(plan.tasks(), limit));
  }

  /** Whether some vector holds the bytes of UUIDs, and not the text that Spark knows them by. */
  public boolean readsUuids() {
    return projection.allFields().stream().anyMatch(field -> field.type() == Primitive.UUID);
  }

  /** The reader of this scan's tasks. */
  public TaskReader reader() {
    return TaskReader.of(handle.storage(), handle.metadata(), projection);
  }

  TaskPacker packer() {
    Set<Integer> filterIds = Expressions.fieldIds(tableScan.filter());
    return Splitting.packer(
        handle, options, shareOfBytes(id -> filterIds.contains(id) || isProjected(id)));
  }

  /** Roughly how much of a file the projected columns take. */
  public double projectedShare() {
    return shareOfBytes(this::isProjected);
  }

  /** Roughly how much of a file the filter's columns take. */
  public double filteredShare() {
    return shareOfBytes(Expressions.fieldIds(tableScan.filter())::contains);
  }

  private boolean isProjected(int fieldId) {
    return projection.findField(fieldId).isPresent();
  }

  private double shareOfBytes(IntPredicate isRead) {
    double all = 0;
    double read = 0;
    for (Field field : handle.schema().allFields()) {
      if (!field.type().isNested()) {
        int width = SparkTypes.toSpark(field.type()).defaultSize();
        all += width;
        read += isRead.test(field.id()) ? width : 0;
      }
    }
    return Math.max(MIN_READ_FRACTION, read / Math.max(1, all));
  }

  /** What two scans must share, besides their rows, for Spark to run one in place of both. */
  List<@Nullable Object> identity() {
    return Arrays.asList(
        handle.metadata().location(),
        tableScan.snapshot(),
        tableScan.appendedAfter(),
        projection.fields(),
        purpose,
        limit,
        grouped);
  }
}
