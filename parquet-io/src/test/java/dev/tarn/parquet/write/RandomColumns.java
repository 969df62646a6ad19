package dev.tarn.parquet.write;

import dev.tarn.parquet.vector.BooleanVector;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.DoubleVector;
import dev.tarn.parquet.vector.FloatVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.ListVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.MapVector;
import dev.tarn.parquet.vector.RepeatedVector;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** Random types, and vectors of them whose values favour each encoding in turn. */
public final class RandomColumns {
  private static final int FIXED_BYTES = 11;
  private static final List<PrimitiveTypeName> PRIMITIVES =
      List.of(
          PrimitiveTypeName.BOOLEAN,
          PrimitiveTypeName.INT32,
          PrimitiveTypeName.INT64,
          PrimitiveTypeName.FLOAT,
          PrimitiveTypeName.DOUBLE,
          PrimitiveTypeName.BINARY,
          PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY);

  private final Random random;
  private int lastId;

  public RandomColumns(Random random) {
    this.random = random;
  }

  public Type type(String name, int depth) {
    Repetition repetition = random.nextInt(4) == 0 ? Repetition.REQUIRED : Repetition.OPTIONAL;
    Types.GroupBuilder<GroupType> group = Types.buildGroup(repetition).id(++lastId);
    return switch (depth == 0 ? -1 : random.nextInt(7)) {
      case 0 -> group.addFields(type("a", depth - 1), type("b", depth - 1)).named(name);
      case 1 ->
          group
              .as(LogicalTypeAnnotation.listType())
              .addField(new GroupType(Repetition.REPEATED, "list", type("element", depth - 1)))
              .named(name);
      case 2 ->
          group
              .as(LogicalTypeAnnotation.mapType())
              .addField(
                  new GroupType(
                      Repetition.REPEATED,
                      "key_value",
                      primitive("key", Repetition.REQUIRED),
                      type("value", depth - 1)))
              .named(name);
      default -> primitive(name, repetition);
    };
  }

  Vector vector(Type type, int rows) {
    Vector vector = type.isPrimitive() ? leaf(type, rows) : group(type.asGroupType(), rows);
    vector.ensureCapacity(rows);
    double nullRate = List.of(0.0, 0.0, 0.01, 0.4, 0.99, 1.0).get(random.nextInt(6));
    for (int row = 0; row < rows && type.isRepetition(Repetition.OPTIONAL); row++) {
      if (random.nextDouble() < nullRate) {
        vector.setNull(row);
      }
    }
    return vector;
  }

  private Type primitive(String name, Repetition repetition) {
    PrimitiveTypeName kind = PRIMITIVES.get(random.nextInt(PRIMITIVES.size()));
    Types.PrimitiveBuilder<? extends Type> builder = Types.primitive(kind, repetition);
    if (kind == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY) {
      builder.length(FIXED_BYTES);
      if (random.nextBoolean()) {
        builder.as(LogicalTypeAnnotation.decimalType(2, 25));
      }
    }
    return builder.id(++lastId).named(name);
  }

  private Vector group(GroupType type, int rows) {
    if (type.getLogicalTypeAnnotation() == null) {
      return new StructVector(vectors(type, rows));
    }
    int[] lengths = random.ints(rows, 0, 4).toArray();
    List<Vector> parts = vectors(type.getType(0).asGroupType(), 3 * rows);
    RepeatedVector lists =
        parts.size() == 1
            ? new ListVector(parts.get(0))
            : new MapVector(parts.get(0), parts.get(1));
    lists.ensureCapacity(rows);
    for (int row = 0; row < rows; row++) {
      lists.allocate(row, lengths[row]);
    }
    return lists;
  }

  public List<Vector> vectors(GroupType type, int rows) {
    List<Vector> vectors = new ArrayList<>();
    type.getFields().forEach(field -> vectors.add(vector(field, rows)));
    return vectors;
  }

  private Vector leaf(Type type, int rows) {
    PrimitiveTypeName kind = type.asPrimitiveType().getPrimitiveTypeName();
    Vector vector =
        switch (kind) {
          case BOOLEAN -> new BooleanVector();
          case INT32 -> new IntVector();
          case INT64 -> new LongVector();
          case FLOAT -> new FloatVector();
          case DOUBLE -> new DoubleVector();
          default -> new BytesVector();
        };
    vector.ensureCapacity(rows);
    LongSupplier numbers = numbers();
    for (int row = 0; row < rows; row++) {
      set(vector, row, numbers.getAsLong(), kind == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY);
    }
    return vector instanceof BytesVector bytes && random.nextBoolean()
        ? throughDictionary(bytes, rows)
        : vector;
  }

  private BytesVector throughDictionary(BytesVector entries, int rows) {
    BytesVector coded = new BytesVector();
    coded.ensureCapacity(rows);
    int size = 1 + random.nextInt(Math.max(1, rows));
    for (int row = 0; row < rows; row++) {
      coded.ids()[row] = random.nextInt(size);
    }
    coded.useDictionary(entries, size, rows);
    return coded;
  }

  private LongSupplier numbers() {
    int shift = random.nextInt(Long.SIZE);
    long[] last = {random.nextLong()};
    long[] pool = random.longs(1 + random.nextInt(1 << random.nextInt(11))).toArray();
    return switch (random.nextInt(5)) {
      case 0 -> () -> random.nextLong() >> shift;
      case 1 -> () -> last[0] += random.nextInt(5);
      case 2 -> () -> random.nextInt(40) == 0 ? (last[0] = random.nextInt(9)) : last[0];
      case 3 -> () -> pool[random.nextInt(pool.length)];
      default ->
          () -> (random.nextBoolean() ? Long.MIN_VALUE : Integer.MIN_VALUE) - random.nextInt(3);
    };
  }

  private static void set(Vector vector, int row, long number, boolean isFixed) {
    if (vector instanceof BooleanVector booleans) {
      booleans.set(row, (number & 1) == 0);
    } else if (vector instanceof IntVector ints) {
      ints.set(row, (int) number);
    } else if (vector instanceof LongVector longs) {
      longs.set(row, number);
    } else if (vector instanceof FloatVector floats) {
      floats.set(row, Float.intBitsToFloat((int) number));
    } else if (vector instanceof DoubleVector doubles) {
      doubles.set(row, Double.longBitsToDouble(number));
    } else {
      byte[] bytes = new byte[isFixed ? FIXED_BYTES : Math.floorMod(number, 23)];
      for (int i = 0; i < bytes.length; i++) {
        bytes[bytes.length - 1 - i] = (byte) (number >> Math.min(63, 8 * i));
      }
      ((BytesVector) vector).set(row, bytes);
    }
  }
}
