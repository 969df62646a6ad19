package dev.tarn.spark.compat;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Parameter;
import java.util.Map;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Map$;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Builds Spark's own description of a view. Its constructor gains optional parameters with each
 * release, so they are passed by name.
 */
public final class ViewTables {
  private ViewTables() {}

  public static CatalogTable describe(
      TableIdentifier name, StructType schema, String sql, Map<String, String> properties) {
    Map<String, Object> given =
        Map.of(
            "identifier", name,
            "tableType", CatalogTableType.VIEW(),
            "storage", CatalogStorageFormat.empty(),
            "schema", schema,
            "viewText", Option.apply(sql),
            "properties", Map$.MODULE$.from(CollectionConverters.asScala(properties)));
    Constructor<?> constructor = CatalogTable.class.getConstructors()[0];
    Parameter[] parameters = constructor.getParameters();
    Object[] arguments = new Object[parameters.length];
    try {
      for (int i = 0; i < parameters.length; i++) {
        Object argument = given.get(parameters[i].getName());
        arguments[i] =
            argument != null
                ? argument
                : CatalogTable.class.getMethod("apply$default$" + (i + 1)).invoke(null);
      }
      return (CatalogTable) constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED, "Views are not supported on this version of Spark.", e);
    }
  }
}
