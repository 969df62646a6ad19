package dev.tarn.format.partition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.StructType;
import java.io.Serializable;
import java.net.URLEncoder;
import java.util.List;
import java.util.StringJoiner;

/**
 * How files are partitioned. A table keeps every spec that it has had, and each file names its own.
 */
public record PartitionSpec(int id, List<PartitionField> fields) implements Serializable {
  public static final PartitionSpec UNPARTITIONED = new PartitionSpec(0, List.of());

  /** The id of a table's first partition field. */
  public static final int FIRST_FIELD_ID = 1000;

  public PartitionSpec {
    fields = List.copyOf(fields);
  }

  /** Whether all rows fall into one partition: there are no fields, or only void ones. */
  public boolean isUnpartitioned() {
    return fields.stream().allMatch(PartitionField::isVoid);
  }

  /**
   * The type of this spec's tuples. For a past spec, whose sources may be dropped, use {@code
   * TableMetadata.partitionType}.
   */
  public StructType partitionType(Schema schema) {
    return new StructType(fields.stream().map(field -> field.resultField(schema)).toList());
  }

  public int highestFieldId() {
    return fields.stream().mapToInt(PartitionField::fieldId).max().orElse(FIRST_FIELD_ID - 1);
  }

  public PartitionSpec withId(int newId) {
    return new PartitionSpec(newId, fields);
  }

  /**
   * The tuple as folders, such as {@code day=2024-03-01/kind=a%2Fb}; empty when there are no
   * fields.
   */
  public String path(StructType partitionType, PartitionTuple tuple) {
    StringJoiner path = new StringJoiner("/");
    for (int i = 0; i < fields.size(); i++) {
      Object value = tuple.get(i);
      String text =
          value == null
              ? "null"
              : fields.get(i).transform().describe(partitionType.fields().get(i).type(), value);
      path.add(
          URLEncoder.encode(fields.get(i).name(), UTF_8) + "=" + URLEncoder.encode(text, UTF_8));
    }
    return path.toString();
  }
}
