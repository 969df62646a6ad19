package dev.tarn.spark.convert;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.schema.DecimalType;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The table format's types as Spark sees them. {@link TypesFromSpark} goes the other way. */
public final class SparkTypes {
  private SparkTypes() {}

  public static StructType toSpark(Schema schema) {
    return toSpark(schema.fields());
  }

  public static StructType toSpark(List<Field> fields) {
    return new StructType(fields.stream().map(SparkTypes::toSpark).toArray(StructField[]::new));
  }

  public static StructField toSpark(Field field) {
    return fieldOf(field, toSpark(field.type()));
  }

  /**
   * A type that Spark {@linkplain #canHold cannot hold} gets a stand-in, so that the table's other
   * columns can be used.
   */
  public static DataType toSpark(Type type) {
    return toSpark(type, field -> toSpark(field.type()));
  }

  /** Whether Spark has a type for these values, not counting their children. */
  public static boolean canHold(Type type) {
    return switch (type.kind()) {
      case TIME, TIMESTAMP_NS, TIMESTAMPTZ_NS, GEOMETRY, GEOGRAPHY -> false;
      default -> true;
    };
  }

  /** Fails if a query would read or write a column that Spark cannot hold. */
  public static void checkHeld(Schema schema) {
    for (Field field : schema.allFields()) {
      if (!canHold(field.type())) {
        throw new TarnException(
            ErrorCode.UNSUPPORTED,
            "Column '%s' has type %s, which is not supported in Spark. Select only the other columns."
                .formatted(schema.nameOf(field.id()), field.type()));
      }
    }
  }

  /**
   * The parts of {@code schema} that Spark asks for, at every depth and in Spark's order. Fails if
   * Spark cannot hold one.
   */
  public static Schema project(Schema schema, StructType requested) {
    Schema projection =
        new Schema(schema.id(), project(schema.asStruct(), requested).fields(), List.of());
    checkHeld(projection);
    return projection;
  }

  /** Converts one level of a type, with {@code childType} deciding the types of its children. */
  static DataType toSpark(Type type, Function<Field, DataType> childType) {
    List<Field> children = type.fields();
    return switch (type.kind()) {
      case BOOLEAN -> DataTypes.BooleanType;
      case INT -> DataTypes.IntegerType;
      case LONG, TIME -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      case DECIMAL ->
          DataTypes.createDecimalType(
              ((DecimalType) type).precision(), ((DecimalType) type).scale());
      case DATE -> DataTypes.DateType;
      case TIMESTAMP, TIMESTAMP_NS -> DataTypes.TimestampNTZType;
      case TIMESTAMPTZ, TIMESTAMPTZ_NS -> DataTypes.TimestampType;
      case STRING, UUID -> DataTypes.StringType;
      case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> DataTypes.BinaryType;
      case UNKNOWN -> DataTypes.NullType;
      case VARIANT -> DataTypes.VariantType;
      case STRUCT ->
          new StructType(
              children.stream()
                  .map(child -> fieldOf(child, childType.apply(child)))
                  .toArray(StructField[]::new));
      case LIST -> new ArrayType(childType.apply(children.get(0)), !children.get(0).required());
      case MAP ->
          new MapType(
              childType.apply(children.get(0)),
              childType.apply(children.get(1)),
              !children.get(1).required());
    };
  }

  private static StructField fieldOf(Field field, DataType type) {
    StructField plain = new StructField(field.name(), type, !field.required(), Metadata.empty());
    return field.doc() == null ? plain : plain.withComment(field.doc());
  }

  private static Type project(Type type, DataType requested) {
    List<Field> children = type.fields();
    if (requested instanceof ArrayType array) {
      return type.withFields(List.of(project(children.get(0), array.elementType())));
    }
    if (requested instanceof MapType map) {
      return type.withFields(
          List.of(
              project(children.get(0), map.keyType()), project(children.get(1), map.valueType())));
    }
    if (requested instanceof StructType struct && type.isNested()) {
      Map<String, Field> byName =
          children.stream()
              .collect(
                  Collectors.toMap(Field::name, Function.identity(), (first, second) -> first));
      Schema level = Schema.of(children);
      List<Field> kept = new ArrayList<>();
      for (StructField wanted : struct.fields()) {
        List<String> name = List.of(wanted.name());
        Field field =
            Optional.ofNullable(byName.get(wanted.name()))
                .or(() -> level.findField(name))
                .orElseThrow(() -> level.noSuchColumn(name));
        kept.add(project(field, wanted.dataType()));
      }
      return type.withFields(kept);
    }
    return type;
  }

  private static Field project(Field field, DataType requested) {
    return field.withType(project(field.type(), requested));
  }
}
