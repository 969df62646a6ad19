package dev.tarn.spark.function;

import dev.tarn.format.partition.Bucket;
import dev.tarn.format.partition.TimeTransform;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.partition.Truncate;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Type;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.convert.TypesFromSpark;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.functions.BoundFunction;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The functions of a Tarn catalog: under {@code system} for users, and at the root for Spark's
 * planner.
 */
public final class Functions {
  private static final String NAMESPACE = "system";
  private static final Map<String, UnboundFunction> BY_NAME = declare();

  private Functions() {}

  public static Optional<UnboundFunction> find(Identifier identifier) {
    return isOurs(identifier.namespace())
        ? Optional.ofNullable(BY_NAME.get(identifier.name().toLowerCase(Locale.ROOT)))
        : Optional.empty();
  }

  public static Identifier[] list(String[] namespace) {
    return BY_NAME.keySet().stream()
        .filter(name -> isOurs(namespace))
        .map(name -> Identifier.of(namespace, name))
        .toArray(Identifier[]::new);
  }

  private static boolean isOurs(String[] namespace) {
    return namespace.length == 0
        || (namespace.length == 1 && namespace[0].equalsIgnoreCase(NAMESPACE));
  }

  private static Map<String, UnboundFunction> declare() {
    Map<String, UnboundFunction> functions = new TreeMap<>();
    functions.put(
        "bucket",
        new Declared(
            "bucket",
            "bucket(count, value): the value's bucket, from 0 to count - 1.",
            true,
            new Bucket(1),
            BucketFunction::new));
    functions.put(
        "truncate",
        new Declared(
            "truncate",
            "truncate(width, value): a number rounded down to a multiple of width, or the start of"
                + " a string or binary.",
            true,
            new Truncate(1),
            TruncateFunction::new));
    for (TimeTransform unit : TimeTransform.values()) {
      String name = unit + "s";
      String meaning =
          unit == TimeTransform.DAY ? "the date in UTC" : "whole " + name + " since 1970 in UTC";
      Declared function =
          new Declared(
              name,
              "%s(value): %s.".formatted(name, meaning),
              false,
              unit,
              input -> new TimeFunction(unit, input));
      functions.put(name, function);
      functions.put(unit.toString(), function);
    }
    return functions;
  }

  /**
   * A function of a value, and perhaps of a number before it, that takes the types which {@code
   * sample} takes.
   */
  private record Declared(
      String name,
      String description,
      boolean takesNumber,
      Transform sample,
      Function<DataType, BoundFunction> binder)
      implements UnboundFunction {

    @Override
    public BoundFunction bind(StructType arguments) {
      StructField[] fields = arguments.fields();
      if (fields.length != (takesNumber ? 2 : 1)) {
        throw new UnsupportedOperationException("Wrong number of arguments. Use " + description);
      }
      if (takesNumber && TypesFromSpark.type(name, fields[0].dataType()) != Primitive.INT) {
        throw new UnsupportedOperationException(
            "The first argument must be an INT. Use " + description);
      }
      DataType value = fields[fields.length - 1].dataType();
      Type type = TypesFromSpark.type(name, value);
      if (!sample.accepts(type)) {
        throw new UnsupportedOperationException(
            "%s does not take a value of type %s.".formatted(name, value.sql()));
      }
      return binder.apply(SparkTypes.toSpark(type));
    }
  }
}
