package dev.tarn.spark.source;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import org.apache.spark.package$;

/** What Tarn needs of the Spark that it runs in, checked before anything can fail obscurely. */
public final class Prerequisites {
  private static volatile boolean hasExtension;

  private Prerequisites() {}

  /** Called as the extension is installed in a session. */
  public static void installingExtension() {
    checkVersion(package$.MODULE$.SPARK_VERSION());
    hasExtension = true;
  }

  /** Called as a catalog opens. Constraints and conflict checks rely on the extension's rules. */
  public static void checkForCatalog(String catalogName) {
    checkVersion(package$.MODULE$.SPARK_VERSION());
    if (!hasExtension) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          ("The catalog %s needs Tarn's extension. Set"
                  + " spark.sql.extensions=dev.tarn.spark.TarnExtensions, and start Spark again.")
              .formatted(catalogName));
    }
  }

  private static void checkVersion(String version) {
    if (!version.matches("4\\.[123]\\..*")) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "Tarn needs Spark 4.1, 4.2 or 4.3, but this is Spark " + version + ".");
    }
  }
}
