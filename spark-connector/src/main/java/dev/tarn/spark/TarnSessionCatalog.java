package dev.tarn.spark;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.settings.CatalogOptions;
import dev.tarn.format.settings.Setting;
import dev.tarn.format.storage.Locations;
import dev.tarn.spark.function.Functions;
import dev.tarn.spark.table.StagedTarnTable;
import dev.tarn.spark.table.TableLoader;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.CatalogExtension;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code spark.sql.catalog.spark_catalog}: Iceberg tables beside the Hive and Parquet
 * tables of Spark's own catalog. A table is Tarn's if it is created {@code USING tarn} or {@code
 * USING iceberg}; all other tables, and namespaces, views and functions, stay Spark's.
 */
public class TarnSessionCatalog extends TarnCatalog implements CatalogExtension {
  private @Nullable CatalogPlugin builtIn;

  @Override
  public void setDelegateCatalog(CatalogPlugin delegate) {
    builtIn = delegate;
  }

  /** With nothing said about where they go, Iceberg tables go in Spark's own metastore. */
  @Override
  protected Catalog open(String name, Map<String, String> options, Map<String, String> hadoop) {
    Map<String, String> completed = new HashMap<>(options);
    if (Stream.of(CatalogOptions.TYPE, CatalogOptions.IMPLEMENTATION, CatalogOptions.WAREHOUSE)
        .noneMatch(option -> options.containsKey(option.name()))) {
      completed.put(CatalogOptions.TYPE.name(), Setting.spelling(CatalogOptions.Type.HIVE));
    }
    return super.open(name, completed, hadoop);
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    Stream<Identifier> ours =
        ownTables(namespace).stream().map(table -> Identifier.of(namespace, table.name()));
    return Stream.concat(Arrays.stream(sparkTables().listTables(namespace)), ours)
        .distinct()
        .toArray(Identifier[]::new);
  }

  @Override
  public boolean tableExists(Identifier identifier) {
    return isOurs(identifier) || (hasOneLevel(identifier) && sparkTables().tableExists(identifier));
  }

  @Override
  public Table loadTable(Identifier identifier) throws NoSuchTableException {
    try {
      return super.loadTable(identifier);
    } catch (NoSuchTableException notOurs) {
      if (!hasOneLevel(identifier)) {
        throw notOurs;
      }
      return sparkTables().loadTable(identifier);
    }
  }

  @Override
  public Table loadTable(Identifier identifier, String version) throws NoSuchTableException {
    return isSparks(identifier)
        ? sparkTables().loadTable(identifier, version)
        : super.loadTable(identifier, version);
  }

  @Override
  public Table loadTable(Identifier identifier, long timestampMicros) throws NoSuchTableException {
    return isSparks(identifier)
        ? sparkTables().loadTable(identifier, timestampMicros)
        : super.loadTable(identifier, timestampMicros);
  }

  @Override
  public void invalidateTable(Identifier identifier) {
    if (hasOneLevel(identifier)) {
      sparkTables().invalidateTable(identifier);
    }
  }

  @Override
  public Table createTable(Identifier identifier, TableInfo info)
      throws TableAlreadyExistsException {
    if (isForUs(info)) {
      return super.createTable(identifier, info);
    }
    try {
      return sparkTables().createTable(identifier, info);
    } catch (NoSuchNamespaceException e) {
      throw CatalogErrors.noSuchNamespace(List.of(identifier.namespace()));
    }
  }

  @Override
  public StagedTarnTable stageCreate(Identifier identifier, TableInfo info)
      throws TableAlreadyExistsException {
    checkStageable(identifier, info);
    return super.stageCreate(identifier, info);
  }

  @Override
  public StagedTable stageReplace(Identifier identifier, TableInfo info)
      throws NoSuchTableException {
    checkStageable(identifier, info);
    return super.stageReplace(identifier, info);
  }

  @Override
  public StagedTable stageCreateOrReplace(Identifier identifier, TableInfo info) {
    checkStageable(identifier, info);
    return super.stageCreateOrReplace(identifier, info);
  }

  @Override
  public Table alterTable(Identifier identifier, TableChange... changes)
      throws NoSuchTableException {
    return isSparks(identifier)
        ? sparkTables().alterTable(identifier, changes)
        : super.alterTable(identifier, changes);
  }

  @Override
  public boolean dropTable(Identifier identifier) {
    return isSparks(identifier) ? sparkTables().dropTable(identifier) : super.dropTable(identifier);
  }

  @Override
  public boolean purgeTable(Identifier identifier) {
    return isSparks(identifier)
        ? sparkTables().purgeTable(identifier)
        : super.purgeTable(identifier);
  }

  @Override
  public void renameTable(Identifier from, Identifier to)
      throws NoSuchTableException, TableAlreadyExistsException {
    if (isSparks(from)) {
      sparkTables().renameTable(from, to);
      return;
    }
    TableName target = renamed(TableLoader.nameOf(from), TableLoader.nameOf(to));
    checkNameIsUsable(TableLoader.identifierOf(target));
    checkMayLeave(TableLoader.nameOf(from), target);
    super.renameTable(from, to);
  }

  @Override
  public Identifier[] listFunctions(String[] namespace) throws NoSuchNamespaceException {
    return ((FunctionCatalog) builtIn()).listFunctions(namespace);
  }

  @Override
  public UnboundFunction loadFunction(Identifier identifier) throws NoSuchFunctionException {
    Optional<UnboundFunction> ours = Functions.find(identifier);
    return ours.isPresent() ? ours.get() : ((FunctionCatalog) builtIn()).loadFunction(identifier);
  }

  @Override
  public String[] defaultNamespace() {
    return builtIn().defaultNamespace();
  }

  @Override
  public String[][] listNamespaces() throws NoSuchNamespaceException {
    return sparkNamespaces().listNamespaces();
  }

  @Override
  public String[][] listNamespaces(String[] namespace) throws NoSuchNamespaceException {
    return sparkNamespaces().listNamespaces(namespace);
  }

  @Override
  public boolean namespaceExists(String[] namespace) {
    return sparkNamespaces().namespaceExists(namespace);
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    return sparkNamespaces().loadNamespaceMetadata(namespace);
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> properties)
      throws NamespaceAlreadyExistsException {
    sparkNamespaces().createNamespace(namespace, properties);
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes)
      throws NoSuchNamespaceException {
    sparkNamespaces().alterNamespace(namespace, changes);
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException, NonEmptyNamespaceException {
    List<TableName> ours = ownTables(namespace);
    if (!cascade && !ours.isEmpty()) {
      throw new NonEmptyNamespaceException(namespace);
    }
    ours.forEach(catalog()::drop);
    return sparkNamespaces().dropNamespace(namespace, cascade);
  }

  private void checkStageable(Identifier identifier, TableInfo info) {
    if (!isForUs(info)) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "Cannot create or replace %s USING %s in one step. Run CREATE TABLE, and then INSERT."
              .formatted(identifier, info.properties().get(PROP_PROVIDER)));
    }
    checkNameIsUsable(identifier);
  }

  private void checkNameIsUsable(Identifier identifier) {
    if (!hasOneLevel(identifier) || !namespaceExists(identifier.namespace())) {
      throw CatalogErrors.noSuchNamespace(List.of(identifier.namespace()));
    }
    if (isSparks(identifier)) {
      throw CatalogErrors.tableExists(TableLoader.nameOf(identifier));
    }
  }

  /** A rename moves no file, and Spark deletes the folder of a namespace that it drops. */
  private void checkMayLeave(TableName table, TableName target) {
    String namespace = String.join(".", table.namespace());
    if (namespace.equalsIgnoreCase(target.namespace().get(0))
        || namespace.equalsIgnoreCase(defaultNamespace()[0])) {
      return;
    }
    Optional<String> files = catalog().find(table).map(found -> found.metadata().location());
    if (files.isPresent() && Locations.isInside(folderOf(namespace), files.get())) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          """
          Cannot rename %s to %s: its files would stay in the folder of %s, and be deleted with \
          that namespace. Copy it with CREATE TABLE AS SELECT instead.\
          """
              .formatted(table, target, namespace));
    }
  }

  private String folderOf(String namespace) {
    try {
      return requireNonNull(
          loadNamespaceMetadata(new String[] {namespace}).get(SupportsNamespaces.PROP_LOCATION));
    } catch (NoSuchNamespaceException e) {
      throw CatalogErrors.noSuchNamespace(List.of(namespace));
    }
  }

  private List<TableName> ownTables(String[] namespace) {
    return catalog().namespaces().exists(List.of(namespace))
        ? catalog().listTables(List.of(namespace))
        : List.of();
  }

  private static boolean isForUs(TableInfo info) {
    return List.of("tarn", "iceberg")
        .contains(info.properties().getOrDefault(PROP_PROVIDER, "").toLowerCase(Locale.ROOT));
  }

  private boolean isOurs(Identifier identifier) {
    return super.tableExists(identifier);
  }

  /** Whether the name is that of a table or view in Spark's own catalog. */
  public boolean isSparks(Identifier identifier) {
    return hasOneLevel(identifier) && !isOurs(identifier) && sparkTables().tableExists(identifier);
  }

  /** Spark's catalog fails on a longer name, such as that of a metadata table. */
  private static boolean hasOneLevel(Identifier identifier) {
    return identifier.namespace().length == 1;
  }

  private TableCatalog sparkTables() {
    return (TableCatalog) builtIn();
  }

  private SupportsNamespaces sparkNamespaces() {
    return (SupportsNamespaces) builtIn();
  }

  private CatalogPlugin builtIn() {
    if (builtIn == null) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "TarnSessionCatalog can only be spark_catalog. Use dev.tarn.spark.TarnCatalog for '%s'."
              .formatted(name()));
    }
    return builtIn;
  }
}
