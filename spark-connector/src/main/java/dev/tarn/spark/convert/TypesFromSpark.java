package dev.tarn.spark.convert;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.ListType;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/**
 * Spark's types as the table format's. Fields get provisional ids, unique within one conversion.
 */
public final class TypesFromSpark {
  private static final Map<DataType, Type> PRIMITIVES =
      Map.ofEntries(
          Map.entry(DataTypes.BooleanType, Primitive.BOOLEAN),
          Map.entry(DataTypes.ByteType, Primitive.INT),
          Map.entry(DataTypes.ShortType, Primitive.INT),
          Map.entry(DataTypes.IntegerType, Primitive.INT),
          Map.entry(DataTypes.LongType, Primitive.LONG),
          Map.entry(DataTypes.FloatType, Primitive.FLOAT),
          Map.entry(DataTypes.DoubleType, Primitive.DOUBLE),
          Map.entry(DataTypes.DateType, Primitive.DATE),
          Map.entry(DataTypes.TimestampType, Primitive.TIMESTAMPTZ),
          Map.entry(DataTypes.TimestampNTZType, Primitive.TIMESTAMP),
          Map.entry(DataTypes.BinaryType, Primitive.BINARY),
          Map.entry(DataTypes.NullType, Primitive.UNKNOWN),
          Map.entry(DataTypes.VariantType, Primitive.VARIANT));

  private int lastId;

  private TypesFromSpark() {}

  /** A schema numbered as a new table's: from 1, each level before the levels inside it. */
  public static Schema schema(StructType struct) {
    return Schema.of(new TypesFromSpark().fields(struct));
  }

  /** The type of the column {@code name}, which only errors mention. */
  public static Type type(String name, DataType type) {
    return new TypesFromSpark().convert(name, type);
  }

  private List<Field> fields(StructType struct) {
    int id = reserveIds(struct.size());
    List<Field> fields = new ArrayList<>();
    for (StructField field : struct.fields()) {
      String comment = field.getComment().isDefined() ? field.getComment().get() : null;
      fields.add(
          Field.of(id++, field.name(), convert(field.name(), field.dataType()), !field.nullable())
              .withDoc(comment));
    }
    return fields;
  }

  private Type convert(String name, DataType type) {
    if (type instanceof StructType struct) {
      if (struct.isEmpty()) {
        throw unsupported(name, type, "Give the struct at least one field.");
      }
      return Type.struct(fields(struct));
    } else if (type instanceof ArrayType array) {
      return ListType.of(reserveIds(1), convert(name, array.elementType()), !array.containsNull());
    } else if (type instanceof MapType map) {
      int keyId = reserveIds(2);
      return Type.map(
          Field.required(keyId, "key", convert(name, map.keyType())),
          Field.of(keyId + 1, "value", convert(name, map.valueType()), !map.valueContainsNull()));
    } else if (type instanceof DecimalType decimal && decimal.scale() >= 0) {
      return Type.decimal(decimal.precision(), decimal.scale());
    } else if (type instanceof StringType string) {
      if (!string.isUTF8BinaryCollation()) {
        throw unsupported(
            name,
            type,
            "Tables have no collation other than UTF8_BINARY: store a plain STRING and use COLLATE"
                + " in queries.");
      }
      return Primitive.STRING;
    } else if (type instanceof UserDefinedType<?>) {
      throw unsupported(name, type, "Convert it to an array or a struct first.");
    }
    return Optional.ofNullable(PRIMITIVES.get(type))
        .orElseThrow(() -> unsupported(name, type, "Cast it to a number or a string."));
  }

  private int reserveIds(int count) {
    lastId += count;
    return lastId - count + 1;
  }

  private static TarnException unsupported(String name, DataType type, String fix) {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        "Column '%s' has the unsupported type %s. %s".formatted(name, type.sql(), fix));
  }
}
