package dev.tarn.spark.procedure.adopt;

import dev.tarn.spark.compat.CatalogTables;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import scala.Option;

/** A table of Spark's own catalog that is making way for one of ours. */
record SessionTable(SparkSession spark, CatalogTable definition) {

  String database() {
    return definition.database();
  }

  String name() {
    return definition.identifier().table();
  }

  /** Renames the table, made external so that no rename or drop touches its files. */
  TableIdentifier setAside(String backupName) {
    TableIdentifier backup = new TableIdentifier(backupName, Option.apply(database()));
    catalog().alterTable(CatalogTables.asExternal(definition));
    try {
      catalog().renameTable(definition.identifier(), backup);
    } catch (Exception e) {
      // Spark throws its checked exceptions without declaring them.
      catalog().alterTable(definition);
      throw e;
    }
    return backup;
  }

  void restoreFrom(TableIdentifier backup) {
    catalog().renameTable(backup, definition.identifier());
    catalog().alterTable(definition);
  }

  void dropBackup(TableIdentifier backup) {
    catalog().dropTable(backup, true, false);
  }

  private SessionCatalog catalog() {
    return spark.sessionState().catalog();
  }
}
