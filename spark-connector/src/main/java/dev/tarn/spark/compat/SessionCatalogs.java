package dev.tarn.spark.compat;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * A session's catalogs. Their manager is a class in Spark 4.1 and an interface later, so no
 * compiled call fits both.
 */
public final class SessionCatalogs {
  private SessionCatalogs() {}

  /** The catalog of this name, which is loaded if it has not been yet. */
  public static CatalogPlugin named(SparkSession spark, String name) {
    return (CatalogPlugin) call(spark, "catalog", String.class, name);
  }

  /** The catalogs that the session has used so far. */
  public static List<CatalogPlugin> loaded(SparkSession spark) {
    Seq<?> names = (Seq<?>) call(spark, "listCatalogs", Option.class, Option.empty());
    return Trees.list(names).stream().map(name -> named(spark, name.toString())).toList();
  }

  private static <T> Object call(SparkSession spark, String method, Class<T> type, T argument) {
    Object manager = spark.sessionState().catalogManager();
    try {
      return manager.getClass().getMethod(method, type).invoke(manager, argument);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new TarnException(
              ErrorCode.CATALOG_FAILURE, "Cannot load a catalog: " + e.getCause(), e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new TarnException(ErrorCode.UNSUPPORTED, "This version of Spark is not supported.", e);
    }
  }
}
