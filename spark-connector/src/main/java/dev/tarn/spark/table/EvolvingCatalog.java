package dev.tarn.spark.table;

import dev.tarn.format.commit.Attempt;
import dev.tarn.spark.function.Functions;
import dev.tarn.spark.source.TableHandle;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * One statement's view of one table, whose alterations are held back until the statement commits
 * its rows.
 */
public final class EvolvingCatalog implements TableCatalog, FunctionCatalog {
  private TableHandle table;

  public EvolvingCatalog(TableHandle table) {
    this.table = table;
  }

  @Override
  public String name() {
    return table.catalogName();
  }

  @Override
  public Table loadTable(Identifier identifier) {
    return new TarnTable(table) {
      @Override
      public Set<TableCapability> capabilities() {
        Set<TableCapability> capabilities = EnumSet.copyOf(super.capabilities());
        capabilities.add(TableCapability.AUTOMATIC_SCHEMA_EVOLUTION);
        return capabilities;
      }

      /**
       * After altering the table, Spark compares these with the source as they are, and it has no
       * VARCHAR.
       */
      @Override
      public Column[] columns() {
        return Arrays.stream(super.columns())
            .map(EvolvingCatalog::withLengthsInMetadata)
            .toArray(Column[]::new);
      }
    };
  }

  @Override
  public Table alterTable(Identifier identifier, TableChange... changes) {
    TableAlteration alteration =
        new TableAlteration(
            table, Arrays.stream(changes).map(EvolvingCatalog::allowingNulls).toList());
    table =
        DdlErrors.naming(
            "evolve",
            table.name(),
            () -> table.withPending(alteration.changesFrom(Attempt.on(table.table()))));
    return loadTable(identifier);
  }

  /** Spark asks a write's catalog for the transforms by which it shuffles and sorts. */
  @Override
  public UnboundFunction loadFunction(Identifier identifier) throws NoSuchFunctionException {
    return Functions.find(identifier).orElseThrow(() -> new NoSuchFunctionException(identifier));
  }

  @Override
  public Identifier[] listFunctions(String[] namespace) {
    throw notACatalog();
  }

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    throw notACatalog();
  }

  @Override
  public Identifier[] listTables(String[] namespace) {
    throw notACatalog();
  }

  @Override
  public boolean dropTable(Identifier identifier) {
    throw notACatalog();
  }

  @Override
  public void renameTable(Identifier from, Identifier to) {
    throw notACatalog();
  }

  private static Column withLengthsInMetadata(Column column) {
    StructField plain =
        CharVarcharUtils.replaceCharVarcharWithStringInSchema(
                new StructType().add(column.name(), column.dataType()))
            .fields()[0];
    return Column.create(
        column.name(),
        plain.dataType(),
        column.nullable(),
        column.comment(),
        column.defaultValue(),
        plain.metadata().json());
  }

  /** That a source of literals has no nulls says nothing about later rows. */
  private static TableChange allowingNulls(TableChange change) {
    return change instanceof TableChange.AddColumn add
        ? TableChange.addColumn(add.fieldNames(), add.dataType().asNullable())
        : change;
  }

  private UnsupportedOperationException notACatalog() {
    return new UnsupportedOperationException("This catalog only loads and alters " + table.name());
  }
}
