package dev.tarn.spark.procedure.api;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.Committed;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.maintenance.history.Annotated;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.settings.Setting;
import dev.tarn.spark.convert.SparkTransforms;
import dev.tarn.spark.source.StatementSummary;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.table.TableLoader;
import dev.tarn.spark.table.TarnTable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.jspecify.annotations.Nullable;

/** One run of a procedure: its arguments, and the session and catalog that it works in. */
public final class Call {
  private final Procedure procedure;
  private final InternalRow arguments;
  private final TableCatalog sparkCatalog;
  private final Catalog catalog;
  private final SparkSession spark = SparkSession.active();
  private final Set<TableName> loadedTables = new LinkedHashSet<>();
  private @Nullable TableHandle table;

  Call(Procedure procedure, InternalRow arguments, TableCatalog sparkCatalog, Catalog catalog) {
    this.procedure = procedure;
    this.arguments = arguments;
    this.sparkCatalog = sparkCatalog;
    this.catalog = catalog;
  }

  public SparkSession spark() {
    return spark;
  }

  public Catalog catalog() {
    return catalog;
  }

  /** The argument of a parameter that is required or has a default. */
  public <T> T get(Parameter<T> parameter) {
    return find(parameter)
        .orElseThrow(() -> invalid("'%s' cannot be NULL.".formatted(parameter.name())));
  }

  /** The argument, else the parameter's default if it has one. */
  public <T> Optional<T> find(Parameter<T> parameter) {
    int position = procedure.parameters().indexOf(parameter);
    if (arguments.isNullAt(position)) {
      return Optional.ofNullable(parameter.defaultValue());
    }
    ArgumentType<T> type = parameter.type();
    return Optional.of(type.fromSpark().apply(arguments.get(position, type.sqlType())));
  }

  /** As {@link #find}, for a count, size or duration. */
  public <N extends Number> Optional<N> findPositive(Parameter<N> parameter) {
    Optional<N> value = find(parameter);
    if (value.isPresent() && value.get().longValue() <= 0) {
      throw invalid("'%s' must be above 0, but is %s.".formatted(parameter.name(), value.get()));
    }
    return value;
  }

  /** An argument that names a constant of an enum, in any letter case. */
  public <E extends Enum<E>> E choice(Parameter<String> parameter, Class<E> type) {
    return Setting.choice(parameter.name(), type, null, parameter.meaning()).parse(get(parameter));
  }

  /** An error in the arguments; {@code problem} gives the cause and the fix. */
  public TarnException invalid(String problem) {
    return new TarnException(
        ErrorCode.INVALID_ARGUMENT, "Cannot run %s: %s".formatted(procedure.name(), problem));
  }

  /** The name given for {@link Parameter#TABLE}, whether or not such a table exists. */
  public TableName tableName() {
    return resolve(get(Parameter.TABLE));
  }

  /** Resolves a name as a user typed it, which must be in this catalog. */
  public TableName resolve(String typedName) {
    List<String> parts = SqlNames.qualify(spark, sparkCatalog.name(), SqlNames.parse(typedName));
    if (!parts.get(0).equalsIgnoreCase(sparkCatalog.name())) {
      throw invalid(
          "%s is not in the catalog %s. Call the procedure of its own catalog, %s."
              .formatted(typedName, sparkCatalog.name(), parts.get(0)));
    }
    return new TableName(parts.subList(1, parts.size() - 1), parts.get(parts.size() - 1));
  }

  /** A name as a user typed it, taken as a namespace of this catalog. */
  public List<String> namespace(String typedName) {
    List<String> parts = SqlNames.parse(typedName);
    boolean namesCatalog = parts.size() > 1 && parts.get(0).equalsIgnoreCase(sparkCatalog.name());
    return parts.subList(namesCatalog ? 1 : 0, parts.size());
  }

  /** The table given for {@link Parameter#TABLE}, as it was when first asked for. */
  public TableHandle table() {
    if (table == null) {
      table = load(tableName());
    }
    return table;
  }

  /** As {@link #table()}, for a procedure that cannot be confined to a branch or tag. */
  public Table wholeTable() {
    if (table().asOf() != null) {
      throw invalid("it cannot be run on a branch, tag or snapshot. Name the table alone.");
    }
    return table().table();
  }

  /** Loads a table as a query would, so the name may end in a branch or tag. */
  public TableHandle load(TableName name) {
    try {
      if (sparkCatalog.loadTable(TableLoader.identifierOf(name)) instanceof TarnTable loaded) {
        loadedTables.add(loaded.handle().table().name());
        return loaded.handle();
      }
      throw invalid("%s is not one of Tarn's own tables.".formatted(name));
    } catch (NoSuchTableException e) {
      throw new TarnException(
          ErrorCode.TABLE_NOT_FOUND,
          "Cannot run %s: there is no table %s. Check its name and namespace."
              .formatted(procedure.name(), name),
          e);
    }
  }

  /** Whether a table of the catalog is one that Tarn can change, and not one read in place. */
  public boolean isOwn(TableName name) {
    try {
      return sparkCatalog.loadTable(TableLoader.identifierOf(name)) instanceof TarnTable;
    } catch (NoSuchTableException droppedMeanwhile) {
      return false;
    }
  }

  /** Commits to {@link #table()}, and returns the table as that left it. */
  public Table commit(Operation operation) {
    return commit(table(), operation).table();
  }

  /** Commits, with a summary that names this procedure. */
  public Committed commit(TableHandle target, Operation operation) {
    return target.commit(new Annotated(operation, StatementSummary.of(statementKind())));
  }

  /** A table's name with its catalog, quoted for use in SQL. */
  public String sqlName(TableName name) {
    List<String> parts = new ArrayList<>(List.of(sparkCatalog.name()));
    parts.addAll(name.parts());
    return SparkTransforms.quote(parts);
  }

  /** What the snapshots of this call say made them. */
  public String statementKind() {
    return procedure.name().replace('_', ' ').toUpperCase(Locale.ROOT);
  }

  List<Row> run() {
    try {
      return procedure.body().apply(this);
    } finally {
      // A procedure that fails may have committed some of its work.
      refreshCachedTables();
    }
  }

  private void refreshCachedTables() {
    if (procedure.changesTables() && !spark.sharedState().cacheManager().isEmpty()) {
      loadedTables.forEach(name -> spark.catalog().refreshTable(sqlName(name)));
    }
  }
}
