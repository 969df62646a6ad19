package dev.tarn.format.manifest;

import dev.tarn.format.manifest.avro.AvroColumns;
import dev.tarn.format.manifest.avro.AvroField;
import dev.tarn.format.manifest.avro.AvroFile;
import dev.tarn.format.manifest.avro.Column;
import dev.tarn.format.manifest.avro.ColumnDecoder;
import dev.tarn.format.manifest.avro.Cursor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a manifest list of any format version. */
final class ManifestListDecoder {
  private static final ColumnDecoder.Request EVERYTHING =
      new ColumnDecoder.Request(Set.of(), id -> true, Set.of(), key -> false);

  private final AvroColumns list;

  private ManifestListDecoder(AvroColumns list) {
    this.list = list;
  }

  /** Counts that the writer left out are {@link ManifestFile.Count#UNKNOWN}. */
  static List<ManifestFile> decode(String path, byte[] bytes, long snapshotId) {
    AvroColumns list = ColumnDecoder.decode(new AvroFile(bytes), EVERYTHING);
    list.required(FieldIds.MANIFEST_PATH);
    list.required(FieldIds.MANIFEST_LENGTH);
    list.required(FieldIds.SPEC_ID);
    ManifestErrors.refuseEncrypted(path, list, FieldIds.MANIFEST_KEY_METADATA);
    ManifestListDecoder decoder = new ManifestListDecoder(list);
    return IntStream.range(0, list.rows()).mapToObj(row -> decoder.row(row, snapshotId)).toList();
  }

  private ManifestFile row(int row, long snapshotId) {
    return new ManifestFile(
        list.column(FieldIds.MANIFEST_PATH).string(row),
        list.column(FieldIds.MANIFEST_LENGTH).number(row),
        (int) list.column(FieldIds.SPEC_ID).number(row),
        ManifestFile.Content.values()[
            (int) list.column(FieldIds.MANIFEST_CONTENT).numberOr(row, 0)],
        list.column(FieldIds.SEQUENCE_NUMBER).numberOr(row, 0),
        list.column(FieldIds.MIN_SEQUENCE_NUMBER).numberOr(row, 0),
        list.column(FieldIds.ADDED_SNAPSHOT_ID).numberOr(row, snapshotId),
        count(row, FieldIds.ADDED_FILES, FieldIds.ADDED_ROWS),
        count(row, FieldIds.EXISTING_FILES, FieldIds.EXISTING_ROWS),
        count(row, FieldIds.DELETED_FILES, FieldIds.DELETED_ROWS),
        summaries(row),
        list.column(FieldIds.MANIFEST_FIRST_ROW_ID).boxed(row));
  }

  private ManifestFile.Count count(int row, int filesId, int rowsId) {
    Long files = list.column(filesId).boxed(row);
    Long rows = list.column(rowsId).boxed(row);
    return files == null || rows == null
        ? ManifestFile.Count.UNKNOWN
        : new ManifestFile.Count(files.intValue(), rows);
  }

  private @Nullable List<ManifestFile.PartitionSummary> summaries(int row) {
    Column column = list.column(FieldIds.PARTITIONS);
    if (column.isNull(row)) {
      return null;
    }
    AvroField item = list.field(FieldIds.PARTITIONS).items();
    List<AvroField> fields = AvroField.of(item.schema());
    List<ManifestFile.PartitionSummary> summaries = new ArrayList<>();
    Cursor in = column.cursor(row);
    for (int count = in.readItemCount(); count > 0; count = in.readItemCount()) {
      for (int i = 0; i < count; i++) {
        if (!item.readPresence(in)) {
          return null;
        }
        summaries.add(summary(fields, in));
      }
    }
    return summaries;
  }

  private static ManifestFile.PartitionSummary summary(List<AvroField> fields, Cursor in) {
    boolean containsNull = true;
    Boolean containsNan = null;
    ByteBuffer lower = null;
    ByteBuffer upper = null;
    for (AvroField field : fields) {
      if (field.readPresence(in)) {
        switch (field.id()) {
          case FieldIds.CONTAINS_NULL -> containsNull = in.readBoolean();
          case FieldIds.CONTAINS_NAN -> containsNan = in.readBoolean();
          case FieldIds.LOWER_BOUND -> lower = ByteBuffer.wrap(in.readBytes());
          case FieldIds.UPPER_BOUND -> upper = ByteBuffer.wrap(in.readBytes());
          default -> field.skipValue(in);
        }
      }
    }
    return new ManifestFile.PartitionSummary(containsNull, containsNan, lower, upper);
  }
}
