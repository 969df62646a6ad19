package dev.tarn.format.manifest.avro;

import java.util.Map;

/**
 * The decoded fields of a file, by field id.
 *
 * @param maps for each field that maps ints to values, a column for each key that was asked for
 */
public record AvroColumns(
    int rows,
    Map<Integer, AvroField> fields,
    Map<Integer, Column> columns,
    Map<Integer, Map<Integer, Column>> maps) {

  public Column column(int fieldId) {
    return columns.getOrDefault(fieldId, Column.ABSENT);
  }

  /** A field in which every record must have a value. */
  public Column required(int fieldId) {
    Column column = column(fieldId);
    for (int row = 0; row < rows; row++) {
      if (column.isNull(row)) {
        throw new IllegalArgumentException("required field " + fieldId + " is missing");
      }
    }
    return column;
  }

  /** How the writer declared a field that it wrote. */
  public AvroField field(int fieldId) {
    AvroField field = fields.get(fieldId);
    if (field == null) {
      throw new IllegalArgumentException("required field " + fieldId + " is missing");
    }
    return field;
  }

  public Column mapValues(int fieldId, int key) {
    return maps.getOrDefault(fieldId, Map.of()).getOrDefault(key, Column.ABSENT);
  }
}
