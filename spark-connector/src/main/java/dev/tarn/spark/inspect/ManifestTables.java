package dev.tarn.spark.inspect;

import static dev.tarn.format.schema.Primitive.BINARY;
import static dev.tarn.format.schema.Primitive.BOOLEAN;
import static dev.tarn.format.schema.Primitive.INT;
import static dev.tarn.format.schema.Primitive.LONG;
import static dev.tarn.format.schema.Primitive.STRING;

import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.ManifestFile.Content;
import dev.tarn.format.manifest.ManifestFile.Count;
import dev.tarn.format.manifest.ManifestFile.PartitionSummary;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** The metadata tables with a row for each manifest. */
final class ManifestTables {
  static final Contents MANIFESTS =
      new DriverContents<>(table -> columns(table.metadata()), ListedManifest::current);
  static final Contents ALL_MANIFESTS =
      new DriverContents<>(
          table ->
              columns(table.metadata())
                  .add("reference_snapshot_id", LONG, row -> row.snapshot().id())
                  // Encrypted tables are refused, so no file has a key.
                  .add("key_metadata", BINARY, row -> null),
          ListedManifest::all);

  private static final Columns<Range> RANGE =
      new Columns<Range>()
          .add("contains_null", BOOLEAN, range -> range.summary.containsNull())
          .add("contains_nan", BOOLEAN, range -> range.summary.containsNan())
          .add("lower_bound", STRING, range -> range.describe(range.summary.lowerBound()))
          .add("upper_bound", STRING, range -> range.describe(range.summary.upperBound()));

  /** The values of one partition field in one manifest. */
  private record Range(PartitionSummary summary, Transform transform, Type type) {
    String describe(@Nullable ByteBuffer bound) {
      return bound == null
          ? "null"
          : transform.describe(type, Values.fromBytes(type, bound.duplicate()));
    }
  }

  private ManifestTables() {}

  private static Columns<ListedManifest> columns(TableMetadata table) {
    return new Columns<ListedManifest>()
        .add("content", INT, row -> row.manifest().content().ordinal())
        .add("path", STRING, row -> row.manifest().path())
        .add("length", LONG, row -> row.manifest().lengthBytes())
        .add("partition_spec_id", INT, row -> row.manifest().specId())
        .add("added_snapshot_id", LONG, row -> row.manifest().addedSnapshotId())
        .add("added_data_files_count", INT, files(Content.DATA, ManifestFile::added))
        .add("existing_data_files_count", INT, files(Content.DATA, ManifestFile::existing))
        .add("deleted_data_files_count", INT, files(Content.DATA, ManifestFile::deleted))
        .add("added_delete_files_count", INT, files(Content.DELETES, ManifestFile::added))
        .add("existing_delete_files_count", INT, files(Content.DELETES, ManifestFile::existing))
        .add("deleted_delete_files_count", INT, files(Content.DELETES, ManifestFile::deleted))
        .addInternal(
            "partition_summaries",
            DataTypes.createArrayType(RANGE.schema()),
            row -> ranges(table, row.manifest()));
  }

  private static Columns.Value<ListedManifest> files(
      Content content, Function<ManifestFile, Count> count) {
    return row -> row.manifest().content() == content ? count.apply(row.manifest()).files() : 0;
  }

  private static @Nullable GenericArrayData ranges(TableMetadata table, ManifestFile manifest) {
    List<PartitionSummary> summaries = manifest.partitions();
    if (summaries == null) {
      return null;
    }
    PartitionSpec spec = table.spec(manifest.specId());
    List<Field> fields = table.partitionType(spec).fields();
    return new GenericArrayData(
        IntStream.range(0, summaries.size())
            .mapToObj(
                i ->
                    new Range(
                        summaries.get(i), spec.fields().get(i).transform(), fields.get(i).type()))
            .map(RANGE::row)
            .toArray());
  }
}
