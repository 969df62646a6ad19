package dev.tarn.format.evolution;

import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.TimeTransform;
import dev.tarn.format.schema.DecimalType;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Type;

/** The changes of type that the spec allows, because existing files can be read as the new type. */
public final class Promotions {
  private Promotions() {}

  public static boolean isAllowed(Type from, Type to, int formatVersion) {
    return switch (from.kind()) {
      case INT -> to == Primitive.LONG;
      case FLOAT -> to == Primitive.DOUBLE;
      case DECIMAL ->
          to instanceof DecimalType wide
              && wide.scale() == ((DecimalType) from).scale()
              && wide.precision() > ((DecimalType) from).precision();
      case DATE ->
          formatVersion >= 3 && (to == Primitive.TIMESTAMP || to == Primitive.TIMESTAMP_NS);
      case UNKNOWN -> true;
      default -> false;
    };
  }

  static void check(TableMetadata table, Field field, String name, Type to) {
    if (!isAllowed(field.type(), to, table.formatVersion())) {
      throw EvolutionErrors.refused(
          """
          Cannot change column '%s' from %s to %s. A type can only widen: int to long, float to double, a decimal to \
          more digits at the same scale, and in format version 3 date to timestamp without time zone. Add a new column \
          and fill it with UPDATE instead.\
          """
              .formatted(name, field.type(), to));
    }
    boolean changesPartitions =
        field.type() == Primitive.DATE
            && table.specs().stream()
                .flatMap(spec -> spec.fields().stream())
                .anyMatch(
                    part ->
                        part.sourceId() == field.id()
                            && !part.isVoid()
                            && !(part.transform() instanceof TimeTransform));
    if (changesPartitions) {
      throw EvolutionErrors.refused(
          "Cannot change column '%s' to %s, since files are partitioned by its value as a date. Add a new column instead."
              .formatted(name, to));
    }
  }
}
