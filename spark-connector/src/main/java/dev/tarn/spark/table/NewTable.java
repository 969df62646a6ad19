package dev.tarn.spark.table;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.TableDefinition;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.evolution.ColumnProperties;
import dev.tarn.format.evolution.Folders;
import dev.tarn.format.evolution.PropertyUpdate;
import dev.tarn.format.evolution.Replacement;
import dev.tarn.format.evolution.SortOrders;
import dev.tarn.format.evolution.SpecUpdate;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.partition.NamedTerm;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.settings.CatalogOptions;
import dev.tarn.format.settings.MetadataProperties;
import dev.tarn.format.settings.TableProperties;
import dev.tarn.format.storage.Locations;
import dev.tarn.spark.compat.TableInfos;
import dev.tarn.spark.convert.ColumnDeclarations;
import dev.tarn.spark.convert.SparkTransforms;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.convert.TypesFromSpark;
import dev.tarn.spark.source.SnapshotOptions;
import dev.tarn.spark.source.SparkCatalogOptions;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.source.WriteOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.ColumnDefaultValue;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.catalog.constraints.Constraint;
import org.apache.spark.sql.internal.SQLConf;

/**
 * What CREATE TABLE or REPLACE TABLE asks for, staged so that it can be published with the table's
 * first rows.
 */
public final class NewTable {

  /** As a property of a replacement, has the table keep its CHECK and NOT NULL constraints. */
  public static final String KEEP_CONSTRAINTS = "tarn.keep-constraints";

  private final TableInfo info;
  private final Map<String, String> catalogOptions;
  private final List<NamedTerm> partitioning;

  public NewTable(TableInfo info, Map<String, String> catalogOptions) {
    this.info = info;
    this.catalogOptions = catalogOptions;
    this.partitioning = Arrays.stream(info.partitions()).map(SparkTransforms::fromSpark).toList();
  }

  /** Adds the parts of a table's definition that Spark's copy of it, {@code info}, leaves out. */
  public static TableInfo like(TarnTable model, TableInfo info) {
    SparkTypes.checkHeld(model.handle().schema());
    Map<String, String> properties = new LinkedHashMap<>(model.properties());
    properties
        .keySet()
        .retainAll(
            Set.of(
                TableCatalog.PROP_PROVIDER,
                MetadataProperties.FORMAT_VERSION.name(),
                SparkProperties.SORT_ORDER,
                SparkProperties.IDENTIFIER_FIELDS));
    properties.putAll(info.properties());
    return TableInfos.withProperties(info, properties);
  }

  public StagedTarnTable create(String catalogName, Catalog catalog, TableName name) {
    Map<String, String> given =
        CatalogOptions.withPrefix(catalogOptions, SparkCatalogOptions.TABLE_DEFAULT.name());
    given.putAll(given());
    int formatVersion = MetadataProperties.FORMAT_VERSION.from(given);
    Map<String, String> properties = TableProperties.ofNewTable(formatVersion);
    properties.putAll(PropertyUpdate.checked(SparkProperties.stored(given)));
    Schema schema = declare(TypesFromSpark.schema(info.schema()), given, properties);
    TableDefinition definition =
        new TableDefinition(
            formatVersion,
            schema,
            SpecUpdate.initial(schema, partitioning),
            SortOrders.initial(schema, SparkProperties.sortKeys(given)),
            given.get(TableCatalog.PROP_LOCATION),
            properties);
    return new StagedTarnTable(
        TableHandle.of(catalogName, catalog, catalog.stageCreate(name, definition))
            .withPending(List.of()));
  }

  /**
   * The table keeps its history, its folder, and the properties that the statement does not set.
   */
  public StagedTarnTable replace(TableHandle existing) {
    TableMetadata base = existing.metadata();
    Map<String, String> given = given();
    checkReplaceable(base, given);
    Map<String, String> declarations = new LinkedHashMap<>();
    Schema columns = TypesFromSpark.schema(info.schema());
    if (info.properties().containsKey(KEEP_CONSTRAINTS)) {
      columns = Constraints.carryOver(base, columns, declarations);
    }
    Replacement replacement = new Replacement(base, columns);
    Schema schema = declare(replacement.schema(), given, declarations);
    List<Change> changes =
        new ArrayList<>(PropertyUpdate.setting(base, SparkProperties.stored(given)));
    changes.addAll(
        PropertyUpdate.removing(
            base, key -> isRedeclared(key, schema) && !declarations.containsKey(key)));
    changes.addAll(PropertyUpdate.setting(base, declarations));
    changes.addAll(
        replacement.changes(
            schema,
            partitioning,
            SortOrders.initial(schema, SparkProperties.sortKeys(given)).fields()));
    changes.addAll(Folders.leftBy(base, changes));
    return new StagedTarnTable(existing.withPending(changes));
  }

  /** The declarations of columns that go stay, since RESTORE may bring those back. */
  private static boolean isRedeclared(String key, Schema schema) {
    return key.startsWith(Constraints.PREFIX)
        || schema.allFields().stream()
            .anyMatch(
                field ->
                    key.equals(ColumnProperties.typeKey(field.id()))
                        || key.equals(ColumnProperties.defaultKey(field.id())));
  }

  private static void checkReplaceable(TableMetadata base, Map<String, String> given) {
    if (SnapshotOptions.wapBranch().isPresent()
        || !SQLConf.get().getConfString(WriteOptions.WAP_ID.name(), "").isBlank()) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "Replacing a table empties its main branch at once, so it cannot be audited first. Unset"
              + " spark.wap.branch and spark.wap.id, or use INSERT OVERWRITE.");
    }
    String location = given.get(TableCatalog.PROP_LOCATION);
    if (location != null && !Locations.same(location, base.location())) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "A replaced table stays in its folder, %s. Leave LOCATION out, or drop the table and create it again."
              .formatted(base.location()));
    }
  }

  private Map<String, String> given() {
    Map<String, String> given = new LinkedHashMap<>(info.properties());
    given.putAll(
        CatalogOptions.withPrefix(catalogOptions, SparkCatalogOptions.TABLE_OVERRIDE.name()));
    return given;
  }

  /**
   * Completes the columns with their defaults and identifier fields, and adds to {@code properties}
   * what a schema cannot hold.
   */
  private Schema declare(
      Schema columns, Map<String, String> given, Map<String, String> properties) {
    ColumnProperties.check(columns, info.properties().keySet());
    List<Field> fields = new ArrayList<>();
    for (Column column : info.columns()) {
      Field field = columns.fields().get(fields.size());
      properties.putAll(ColumnDeclarations.lengths(field, column.dataType()));
      ColumnDefaultValue declared = column.defaultValue();
      fields.add(
          declared == null
              ? field
              : new ColumnDefault(field, declared.getSql()).applyTo(properties));
    }
    for (Constraint constraint : info.constraints()) {
      Constraints.add(constraint, properties);
    }
    return new Schema(0, fields, SparkProperties.identifierFieldIds(given, columns));
  }
}
