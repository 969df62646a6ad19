package dev.tarn.format.schema;

import java.util.ArrayList;
import java.util.List;

/** The columns that the spec reserves ids for. No table stores them under ids of its own. */
public final class MetadataColumns {
  public static final Field FILE =
      reserved(1, "_file", Primitive.STRING, true, "Path of the file that holds the row");
  public static final Field POSITION =
      reserved(2, "_pos", Primitive.LONG, true, "Position of the row in its file, from 0");
  public static final Field DELETED =
      reserved(3, "_deleted", Primitive.BOOLEAN, true, "Whether a delete file removes the row");
  public static final Field SPEC_ID =
      reserved(4, "_spec_id", Primitive.INT, true, "Partition spec of the row's file");

  /** The type of {@code _partition} depends on the table: see {@link #partition}. */
  public static final int PARTITION_ID = Integer.MAX_VALUE - 5;

  public static final String PARTITION_NAME = "_partition";

  public static final Field DELETE_FILE_PATH =
      reserved(101, "file_path", Primitive.STRING, true, "Path of the data file");
  public static final Field DELETE_POSITION =
      reserved(102, "pos", Primitive.LONG, true, "Position of the deleted row");

  public static final Field CHANGE_TYPE =
      reserved(104, "_change_type", Primitive.STRING, true, "Kind of change");
  public static final Field CHANGE_ORDINAL =
      reserved(105, "_change_ordinal", Primitive.INT, false, "Order of the change");
  public static final Field COMMIT_SNAPSHOT_ID =
      reserved(106, "_commit_snapshot_id", Primitive.LONG, false, "Snapshot that made the change");

  public static final Field ROW_ID =
      reserved(107, "_row_id", Primitive.LONG, false, "Id that the row keeps for life");
  public static final Field LAST_UPDATED_SEQUENCE_NUMBER =
      reserved(
          108,
          "_last_updated_sequence_number",
          Primitive.LONG,
          false,
          "Sequence number of the commit that last changed the row");

  /** The columns of a position delete file. */
  public static final Schema POSITION_DELETE_SCHEMA = Schema.of(DELETE_FILE_PATH, DELETE_POSITION);

  private static final int LAST_TABLE_FIELD_ID = Integer.MAX_VALUE - 200;

  private MetadataColumns() {}

  /** The {@code _partition} column of a table whose specs together have this type. */
  public static Field partition(StructType partitionType) {
    return Field.optional(PARTITION_ID, PARTITION_NAME, partitionType)
        .withDoc("Partition of the row's file");
  }

  /** The columns that a query may select beside a table's own. */
  public static List<Field> selectable(StructType partitionType, int formatVersion) {
    List<Field> columns =
        new ArrayList<>(List.of(SPEC_ID, partition(partitionType), FILE, POSITION, DELETED));
    if (formatVersion >= 3) {
      columns.addAll(List.of(ROW_ID, LAST_UPDATED_SEQUENCE_NUMBER));
    }
    return columns;
  }

  public static boolean isReserved(int fieldId) {
    return fieldId > LAST_TABLE_FIELD_ID;
  }

  private static Field reserved(
      int belowMax, String name, Type type, boolean required, String doc) {
    return Field.of(Integer.MAX_VALUE - belowMax, name, type, required).withDoc(doc);
  }
}
