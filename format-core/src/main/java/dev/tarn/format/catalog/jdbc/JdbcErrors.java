package dev.tarn.format.catalog.jdbc;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import java.nio.file.Path;

/** The refusals of the JDBC catalog. */
final class JdbcErrors {
  private JdbcErrors() {}

  static TarnException noDriver(String database) {
    return new TarnException(
        ErrorCode.INVALID_ARGUMENT,
        """
        No JDBC driver accepts the uri %s. Check it, and add the database's driver, such as \
        org.postgresql:postgresql, to --jars or --packages.\
        """
            .formatted(database));
  }

  static TarnException networkMount(Path warehouse, String fileSystem) {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        """
        The warehouse %s is on a network mount (%s), where the embedded catalog's locks are not \
        safe. Use a local folder, or set type=jdbc and the uri of a PostgreSQL database.\
        """
            .formatted(warehouse, fileSystem));
  }

  static TarnException moved(Path warehouse, String origin) {
    return new TarnException(
        ErrorCode.INVALID_ARGUMENT,
        """
        The warehouse %s was moved or copied from %s, and its tables still name their files by \
        that path. Move it back; or use a new warehouse, and read each table with \
        spark.read.format("tarn").load(folder).\
        """
            .formatted(warehouse, origin));
  }

  static TarnException holdsHadoopTables(Path warehouse, Path table) {
    return new TarnException(
        ErrorCode.INVALID_ARGUMENT,
        """
        The warehouse %s holds tables of a hadoop catalog, such as %s, which the embedded catalog \
        would not show. Set the catalog option type=hadoop, or use another folder.\
        """
            .formatted(warehouse, table));
  }

  static TarnException anotherCatalog(Path database, String catalogName) {
    return new TarnException(
        ErrorCode.INVALID_ARGUMENT,
        """
        %s holds another engine's catalog named '%s'. To share it, set the catalog options \
        type=jdbc, uri=jdbc:sqlite:%s and tarn.catalog-name=%s.\
        """
            .formatted(database, catalogName, database, catalogName));
  }

  static TarnException replaced(Path database) {
    return new TarnException(
        ErrorCode.CATALOG_FAILURE,
        "The catalog %s was deleted or replaced while in use. Start a new Spark session."
            .formatted(database));
  }
}
