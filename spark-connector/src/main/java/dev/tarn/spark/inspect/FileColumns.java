package dev.tarn.spark.inspect;

import static dev.tarn.format.schema.Primitive.BINARY;
import static dev.tarn.format.schema.Primitive.INT;
import static dev.tarn.format.schema.Primitive.LONG;
import static dev.tarn.format.schema.Primitive.STRING;

import dev.tarn.format.manifest.ColumnStatistics;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns that describe data files and delete files. */
final class FileColumns {
  private static final Type COUNTS = Columns.mapOf(INT, LONG);
  private static final Type BOUNDS = Columns.mapOf(INT, BINARY);

  private FileColumns() {}

  static Columns<EntryRow> ofFiles(TableMetadata table) {
    return file(table).addStruct("readable_metrics", readableMetrics(table.schema()));
  }

  static Columns<EntryRow> ofEntries(TableMetadata table) {
    return new Columns<EntryRow>()
        .add("status", INT, row -> row.entry().status().ordinal())
        .add("snapshot_id", LONG, row -> row.entry().snapshotId())
        .add("sequence_number", LONG, row -> row.entry().dataSequenceNumber())
        .add("file_sequence_number", LONG, row -> row.entry().fileSequenceNumber())
        .addStruct("data_file", file(table))
        .addStruct("readable_metrics", readableMetrics(table.schema()));
  }

  /** The fields of all specs, for items that each have a file. */
  static <T> Columns<T> partitionOfFile(TableMetadata table, Function<T, ContentFile> fileOf) {
    StructType type = table.unifiedPartitionType();
    return partition(
        type, fileOf.andThen(file -> file.partition().as(table.spec(file.specId()), type)));
  }

  static <T> Columns<T> partition(StructType type, Function<T, PartitionTuple> tupleOf) {
    Columns<T> columns = new Columns<>();
    for (Field field : type.fields()) {
      int position = type.indexOf(field.id());
      columns.add(field.name(), field.type(), item -> tupleOf.apply(item).get(position));
    }
    return columns;
  }

  private static Columns<EntryRow> file(TableMetadata table) {
    return new Columns<EntryRow>()
        .add("content", INT, row -> row.file().content().ordinal())
        .add("file_path", STRING, row -> row.file().path())
        .add("file_format", STRING, row -> row.file().format().name())
        .add("spec_id", INT, row -> row.file().specId())
        .addStruct("partition", partitionOfFile(table, EntryRow::file))
        .add("record_count", LONG, row -> row.file().recordCount())
        .add("file_size_in_bytes", LONG, row -> row.file().sizeBytes())
        .add("column_sizes", COUNTS, byField(ColumnStatistics::sizeBytes))
        .add("value_counts", COUNTS, byField(ColumnStatistics::valueCount))
        .add("null_value_counts", COUNTS, byField(ColumnStatistics::nullCount))
        .add("nan_value_counts", COUNTS, byField(ColumnStatistics::nanCount))
        .add("lower_bounds", BOUNDS, byField(column -> bound(BINARY, column.lowerBound())))
        .add("upper_bounds", BOUNDS, byField(column -> bound(BINARY, column.upperBound())))
        // Encrypted tables are refused, so no file has a key.
        .add("key_metadata", BINARY, row -> null)
        .add("split_offsets", Columns.listOf(LONG), row -> unlessEmpty(row.file().splitOffsets()))
        .add("equality_ids", Columns.listOf(INT), row -> unlessEmpty(row.file().equalityIds()))
        .add("sort_order_id", INT, row -> row.file().sortOrderId())
        .add("first_row_id", LONG, row -> row.file().firstRowId())
        .add("referenced_data_file", STRING, row -> row.file().referencedDataFile())
        .add("content_offset", LONG, row -> row.file().contentOffset())
        .add("content_size_in_bytes", LONG, row -> row.file().contentSizeBytes());
  }

  private static Columns<EntryRow> readableMetrics(Schema schema) {
    Columns<EntryRow> columns = new Columns<>();
    schema.allFields().stream()
        .filter(field -> !field.type().isNested() && field.type().kind() != Type.Kind.VARIANT)
        .sorted(Comparator.comparing(field -> schema.nameOf(field.id())))
        .forEach(field -> columns.addStruct(schema.nameOf(field.id()), metrics(field)));
    return columns;
  }

  private static Columns<EntryRow> metrics(Field field) {
    int id = field.id();
    Type type = field.type();
    return new Columns<EntryRow>()
        .add("column_size", LONG, row -> row.statistics(id).sizeBytes())
        .add("value_count", LONG, row -> row.statistics(id).valueCount())
        .add("null_value_count", LONG, row -> row.statistics(id).nullCount())
        .add("nan_value_count", LONG, row -> row.statistics(id).nanCount())
        .add("lower_bound", type, row -> bound(type, row.statistics(id).lowerBound()))
        .add("upper_bound", type, row -> bound(type, row.statistics(id).upperBound()));
  }

  private static Columns.Value<EntryRow> byField(Columns.Value<ColumnStatistics> statistic) {
    return row -> {
      Map<Integer, Object> known = new TreeMap<>();
      row.statistics().forEach((id, column) -> known.compute(id, (k, v) -> statistic.of(column)));
      return known.isEmpty() ? null : known;
    };
  }

  private static @Nullable Object bound(Type type, byte @Nullable [] bytes) {
    return bytes == null || !type.isOrdered()
        ? null
        : Values.fromBytes(type, ByteBuffer.wrap(bytes));
  }

  private static @Nullable List<?> unlessEmpty(List<?> values) {
    return values.isEmpty() ? null : values;
  }
}
