package dev.tarn.spark.compat;

import java.util.Map;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.catalog.constraints.Constraint;
import org.apache.spark.sql.connector.expressions.Transform;

/** Builds a {@link TableInfo}, whose builder's methods return other types from Spark 4.2 on. */
public final class TableInfos {
  private TableInfos() {}

  public static TableInfo of(
      Column[] columns, Transform[] partitions, Map<String, String> properties) {
    return of(columns, partitions, properties, new Constraint[0]);
  }

  /** The same definition with other properties. */
  public static TableInfo withProperties(TableInfo info, Map<String, String> properties) {
    return of(info.columns(), info.partitions(), properties, info.constraints());
  }

  private static TableInfo of(
      Column[] columns,
      Transform[] partitions,
      Map<String, String> properties,
      Constraint[] constraints) {
    TableInfo.Builder builder = new TableInfo.Builder();
    set(builder, "withColumns", Column[].class, columns);
    set(builder, "withPartitions", Transform[].class, partitions);
    set(builder, "withProperties", Map.class, properties);
    set(builder, "withConstraints", Constraint[].class, constraints);
    return builder.build();
  }

  private static void set(TableInfo.Builder builder, String method, Class<?> type, Object value) {
    try {
      TableInfo.Builder.class.getMethod(method, type).invoke(builder, value);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This version of Spark is not supported", e);
    }
  }
}
