package dev.tarn.format.partition;

import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import java.io.Serializable;

/**
 * One part of a partition tuple: a transform of the column {@code sourceId}.
 *
 * @param fieldId the id of this part, which is the same in every spec that has it
 */
public record PartitionField(int sourceId, int fieldId, String name, Transform transform)
    implements Serializable {
  public boolean isIdentity() {
    return transform instanceof Transform.Identity;
  }

  public boolean isVoid() {
    return transform instanceof Transform.AlwaysNull;
  }

  /**
   * This part as a field of a struct. If the schema lacks the source, a type that depends on it is
   * {@code unknown}.
   */
  public Field resultField(Schema schema) {
    return Field.optional(
        fieldId,
        name,
        transform.resultType(
            schema.findField(sourceId).map(Field::type).orElse(Primitive.UNKNOWN)));
  }
}
