package dev.tarn.it;

import java.util.Locale;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** A Spark connector for Iceberg tables, named by the two classes that a user configures. */
public enum Engine {
  TARN("dev.tarn.spark.TarnExtensions", "dev.tarn.spark.TarnCatalog"),
  ICEBERG(
      "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
      "org.apache.iceberg.spark.SparkCatalog");

  private final String extensionClass;
  private final String catalogClass;

  Engine(String extensionClass, String catalogClass) {
    this.extensionClass = extensionClass;
    this.catalogClass = catalogClass;
  }

  static Engine named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }

  String extensionClass() {
    return extensionClass;
  }

  String catalogClass() {
    return catalogClass;
  }

  @SuppressWarnings("unchecked") // Spark makes the same cast of a configured class.
  Function1<SparkSessionExtensions, BoxedUnit> newExtension() {
    try {
      return (Function1<SparkSessionExtensions, BoxedUnit>)
          Class.forName(extensionClass).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot load " + extensionClass, e);
    }
  }
}
