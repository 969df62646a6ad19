package dev.tarn.spark.delta;

import dev.tarn.foreign.delta.DeltaLog;
import dev.tarn.foreign.delta.DeltaTables;
import dev.tarn.foreign.delta.VersionChoice;
import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.TableDefinition;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.settings.DeltaProperties;
import dev.tarn.format.storage.Locations;
import dev.tarn.spark.source.TableHandle;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.internal.SQLConf;

/**
 * The two ways to name a Delta table: {@code delta.`/path`}, and a name registered for a folder.
 */
public record DeltaNames(String catalogName, Catalog catalog) {
  private static final String DELTA = "delta";

  /** All that another engine sees of a registered name: an empty table with this one column. */
  private static final Schema PLACEHOLDER =
      Schema.of(Field.optional(1, "only_tarn_reads_this_delta_table", Primitive.STRING));

  /** The folder that a name such as {@code delta.`/path`} stands for. */
  public static Optional<String> folderIn(TableName name) {
    boolean isPath =
        name.namespace().size() == 1
            && name.namespace().get(0).equalsIgnoreCase(DELTA)
            && name.name().contains("/");
    return isPath ? Optional.of(name.name()) : Optional.empty();
  }

  /** The folder that a table of the catalog was registered for. */
  public static Optional<String> folderOf(TableHandle table) {
    return DeltaProperties.LOCATION.findIn(table.metadata().properties());
  }

  /** Whether a CREATE TABLE says {@code USING delta}. */
  public static boolean isRegistration(TableInfo info) {
    return DELTA.equalsIgnoreCase(info.properties().get(TableCatalog.PROP_PROVIDER));
  }

  /** The session's time zone, in which Delta's timestamp partition values are read. */
  public static ZoneId sessionZone() {
    return DateTimeUtils.getZoneId(SQLConf.get().sessionLocalTimeZone());
  }

  public Table open(String folder, VersionChoice choice) {
    DeltaLog log = new DeltaLog(catalog.storage(), folder);
    return new DeltaTable(
        TableHandle.of(catalogName, catalog, DeltaTables.open(log, choice, sessionZone())));
  }

  /** Gives the Delta table in {@code LOCATION} a name. Nothing is written to its folder. */
  public Table register(TableName name, TableInfo info) {
    String folder = info.properties().get(TableCatalog.PROP_LOCATION);
    if (folder == null || info.columns().length > 0 || info.partitions().length > 0) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          ("Cannot create %s: USING delta only names an existing Delta table, so give its LOCATION"
                  + " and no columns. For a new table, leave USING out.")
              .formatted(name));
    }
    Table table = open(folder, VersionChoice.LATEST);
    Map<String, String> properties =
        Map.of(DeltaProperties.LOCATION.name(), Locations.absolute(folder));
    catalog.create(
        name,
        new TableDefinition(
            2, PLACEHOLDER, PartitionSpec.UNPARTITIONED, SortOrder.UNSORTED, null, properties));
    return table;
  }
}
