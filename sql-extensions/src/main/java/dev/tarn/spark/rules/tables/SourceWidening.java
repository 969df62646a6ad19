package dev.tarn.spark.rules.tables;

import dev.tarn.spark.compat.Trees;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Casts a source's columns, at any depth, up to the wider types that their namesakes have in a
 * table.
 */
final class SourceWidening {
  private SourceWidening() {}

  static LogicalPlan toFit(LogicalPlan source, StructType table) {
    List<NamedExpression> columns =
        Trees.list(source.output()).stream()
            .map(column -> widened(column, namesake(table, column.name())))
            .toList();
    return columns.stream().allMatch(Attribute.class::isInstance)
        ? source
        : new Project(Trees.seq(columns), source);
  }

  private static NamedExpression widened(Attribute column, @Nullable DataType stored) {
    DataType type = widened(column.dataType(), stored);
    if (type.equals(column.dataType())) {
      return column;
    }
    return new Alias(
        new Cast(column, type, Option.empty()),
        column.name(),
        NamedExpression.newExprId(),
        column.qualifier(),
        Option.empty(),
        Trees.seq(List.of()));
  }

  private static DataType widened(DataType type, @Nullable DataType stored) {
    if (type instanceof StructType struct) {
      return new StructType(
          Arrays.stream(struct.fields())
              .map(
                  field ->
                      field.copy(
                          field.name(),
                          widened(field.dataType(), namesake(stored, field.name())),
                          field.nullable(),
                          field.metadata()))
              .toArray(StructField[]::new));
    } else if (type instanceof ArrayType array) {
      return new ArrayType(
          widened(
              array.elementType(), stored instanceof ArrayType other ? other.elementType() : null),
          array.containsNull());
    } else if (type instanceof MapType map) {
      MapType other = stored instanceof MapType storedMap ? storedMap : map;
      return new MapType(
          widened(map.keyType(), other.keyType()),
          widened(map.valueType(), other.valueType()),
          map.valueContainsNull());
    } else if (stored != null && fits(type, stored)) {
      return stored.asNullable();
    }
    return type.equals(DataTypes.ByteType) || type.equals(DataTypes.ShortType)
        ? DataTypes.IntegerType
        : type;
  }

  /**
   * Spark would also take a number up to a string, which would change how the statement compares
   * it.
   */
  private static boolean fits(DataType type, DataType stored) {
    return type.equals(DataTypes.NullType)
        || (type instanceof NumericType && stored.equals(DataTypes.DoubleType))
        || (Cast.canUpCast(type, stored) && !(stored instanceof StringType));
  }

  private static @Nullable DataType namesake(@Nullable DataType parent, String name) {
    return parent instanceof StructType struct
        ? Arrays.stream(struct.fields())
            .filter(field -> field.name().equalsIgnoreCase(name))
            .map(StructField::dataType)
            .findFirst()
            .orElse(null)
        : null;
  }
}
