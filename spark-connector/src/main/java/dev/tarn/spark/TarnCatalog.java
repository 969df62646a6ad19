package dev.tarn.spark;

import dev.tarn.format.commit.Committed;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.maintenance.cleanup.Purge;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.transaction.Transaction;
import dev.tarn.spark.delta.DeletesBeforePublishing;
import dev.tarn.spark.delta.DeltaNames;
import dev.tarn.spark.function.Functions;
import dev.tarn.spark.procedure.Procedures;
import dev.tarn.spark.source.SessionTransaction;
import dev.tarn.spark.source.SparkCatalogOptions;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.table.DdlErrors;
import dev.tarn.spark.table.NewTable;
import dev.tarn.spark.table.StagedTarnTable;
import dev.tarn.spark.table.TableAlteration;
import dev.tarn.spark.table.TableLoader;
import dev.tarn.spark.table.TarnTable;
import dev.tarn.spark.table.Travel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.ProcedureCatalog;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalogCapability;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.connector.catalog.TableWritePrivilege;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;

/** The value of {@code spark.sql.catalog.<name>}: a Spark catalog of Iceberg tables. */
public class TarnCatalog extends NamespaceCatalog
    implements StagingTableCatalog, FunctionCatalog, ProcedureCatalog {

  @Override
  public Set<TableCatalogCapability> capabilities() {
    return Set.of(
        TableCatalogCapability.SUPPORT_COLUMN_DEFAULT_VALUE,
        TableCatalogCapability.SUPPORT_TABLE_CONSTRAINT);
  }

  @Override
  public boolean useNullableQuerySchema() {
    return SparkCatalogOptions.NULLABLE_QUERY_SCHEMA.from(options());
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    return catalog().listTables(existing(namespace)).stream()
        .map(table -> Identifier.of(namespace, table.name()))
        .toArray(Identifier[]::new);
  }

  @Override
  public boolean tableExists(Identifier identifier) {
    return catalog().exists(TableLoader.nameOf(identifier));
  }

  @Override
  public Table loadTable(Identifier identifier) throws NoSuchTableException {
    TableName name = TableLoader.nameOf(identifier);
    Table table =
        loader()
            .load(name, Travel.NONE)
            .or(() -> loader().loadView(name))
            .orElseThrow(() -> new NoSuchTableException(identifier));
    SessionTransaction.uncacheIfInUse(session(), name(), name);
    return table;
  }

  @Override
  public Table loadTable(Identifier identifier, Set<TableWritePrivilege> privileges)
      throws NoSuchTableException {
    if (catalog() instanceof Transaction transaction
        && privileges.equals(Set.of(TableWritePrivilege.INSERT))) {
      TableName name = TableLoader.nameOf(identifier);
      Optional<Table> target =
          transaction.loadToAppend(name, () -> loader().load(name, Travel.NONE));
      if (target.isPresent()) {
        return target.get();
      }
    }
    return loadTable(identifier);
  }

  @Override
  public Table loadTable(Identifier identifier, String version) throws NoSuchTableException {
    return load(identifier, new Travel.Version(version));
  }

  @Override
  public Table loadTable(Identifier identifier, long timestampMicros) throws NoSuchTableException {
    return load(identifier, new Travel.Time(DateTimeUtils.microsToInstant(timestampMicros)));
  }

  @Override
  public Table createTable(Identifier identifier, TableInfo info)
      throws TableAlreadyExistsException {
    if (DeltaNames.isRegistration(info)) {
      DeltaNames names = new DeltaNames(name(), catalog());
      return creating(identifier, () -> names.register(TableLoader.nameOf(identifier), info));
    }
    TableHandle staged = stageCreate(identifier, info).handle();
    return tableOf(creating(identifier, () -> staged.commit(attempt -> List.of())));
  }

  /** {@code CREATE TABLE ... LIKE}, for which Spark calls this from 4.2 on. */
  public Table createTableLike(Identifier identifier, TableInfo info, Table source)
      throws TableAlreadyExistsException {
    return createTable(
        identifier, source instanceof TarnTable model ? NewTable.like(model, info) : info);
  }

  @Override
  public StagedTarnTable stageCreate(Identifier identifier, TableInfo info)
      throws TableAlreadyExistsException {
    return creating(identifier, () -> stageNew(identifier, info));
  }

  @Override
  public StagedTable stageReplace(Identifier identifier, TableInfo info)
      throws NoSuchTableException {
    return stageReplacement(identifier, info)
        .orElseThrow(() -> new NoSuchTableException(identifier));
  }

  @Override
  public StagedTable stageCreateOrReplace(Identifier identifier, TableInfo info) {
    return stageReplacement(identifier, info).orElseGet(() -> stageNew(identifier, info));
  }

  @Override
  public Table alterTable(Identifier identifier, TableChange... changes)
      throws NoSuchTableException {
    TableHandle table =
        loader()
            .find(TableLoader.nameOf(identifier))
            .orElseThrow(() -> new NoSuchTableException(identifier));
    DeletesBeforePublishing.foldIfTurnedOn(table, List.of(changes));
    return tableOf(
        DdlErrors.naming(
            "alter",
            table.name(),
            () -> table.commit(new TableAlteration(table, List.of(changes)))));
  }

  @Override
  public boolean dropTable(Identifier identifier) {
    return catalog().drop(TableLoader.nameOf(identifier)).isPresent();
  }

  @Override
  public boolean purgeTable(Identifier identifier) {
    return Purge.table(catalog(), TableLoader.nameOf(identifier));
  }

  @Override
  public void renameTable(Identifier from, Identifier to)
      throws NoSuchTableException, TableAlreadyExistsException {
    if (!tableExists(from)) {
      throw new NoSuchTableException(from);
    }
    TableName target = renamed(TableLoader.nameOf(from), TableLoader.nameOf(to));
    creating(
        to,
        () -> {
          catalog().rename(TableLoader.nameOf(from), target);
          return target;
        });
  }

  @Override
  public Identifier[] listFunctions(String[] namespace) throws NoSuchNamespaceException {
    return Functions.list(namespace);
  }

  @Override
  public UnboundFunction loadFunction(Identifier identifier) throws NoSuchFunctionException {
    return Functions.find(identifier).orElseThrow(() -> new NoSuchFunctionException(identifier));
  }

  @Override
  public Identifier[] listProcedures(String[] namespace) {
    return Procedures.list(namespace);
  }

  @Override
  public UnboundProcedure loadProcedure(Identifier identifier) {
    return Procedures.load(identifier, this, catalog());
  }

  private TableLoader loader() {
    return new TableLoader(name(), catalog());
  }

  private Table load(Identifier identifier, Travel travel) throws NoSuchTableException {
    return loader()
        .load(TableLoader.nameOf(identifier), travel)
        .orElseThrow(() -> new NoSuchTableException(identifier));
  }

  private Table tableOf(Committed committed) {
    return new TarnTable(TableHandle.of(name(), catalog(), committed.table()));
  }

  private StagedTarnTable stageNew(Identifier identifier, TableInfo info) {
    TableName table = TableLoader.nameOf(identifier);
    return DdlErrors.naming(
        "create",
        table,
        () -> new NewTable(info, options().asCaseSensitiveMap()).create(name(), catalog(), table));
  }

  private Optional<StagedTarnTable> stageReplacement(Identifier identifier, TableInfo info) {
    return loader()
        .find(TableLoader.nameOf(identifier))
        .map(
            table ->
                DdlErrors.naming(
                    "replace",
                    table.name(),
                    () -> new NewTable(info, options().asCaseSensitiveMap()).replace(table)));
  }

  /**
   * Spark passes the new name as it was typed: it may be bare, or start with this catalog's name.
   */
  public TableName renamed(TableName from, TableName to) {
    List<String> namespace = to.namespace().isEmpty() ? from.namespace() : to.namespace();
    boolean namesCatalog =
        namespace.size() > 1
            && namespace.get(0).equalsIgnoreCase(name())
            && !catalog().namespaces().exists(namespace);
    return new TableName(
        namesCatalog ? namespace.subList(1, namespace.size()) : namespace, to.name());
  }

  /** Spark needs its own exception to honour IF NOT EXISTS when it loses a race for a name. */
  private static <T> T creating(Identifier identifier, Supplier<T> action)
      throws TableAlreadyExistsException {
    try {
      return action.get();
    } catch (TarnException e) {
      if (e.code() == ErrorCode.TABLE_EXISTS) {
        throw new TableAlreadyExistsException(identifier);
      }
      throw e;
    }
  }
}
