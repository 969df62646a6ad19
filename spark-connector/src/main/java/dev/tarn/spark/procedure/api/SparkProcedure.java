package dev.tarn.spark.procedure.api;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.transaction.TransactionErrors;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.procedures.BoundProcedure;
import org.apache.spark.sql.connector.catalog.procedures.ProcedureParameter;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.StructType;
import scala.Function1;

/** A {@link Procedure} of one catalog, as Spark calls it. */
public record SparkProcedure(Procedure procedure, TableCatalog sparkCatalog, Catalog catalog)
    implements UnboundProcedure {

  @Override
  public String name() {
    return procedure.name();
  }

  @Override
  public String description() {
    return procedure.meaning();
  }

  @Override
  public BoundProcedure bind(StructType arguments) {
    return new Bound(List.of(arguments.fieldNames()));
  }

  /**
   * A class of its own: Spark would take a procedure that is both for bound too early, and fail on
   * an argument that takes more than one pass to resolve.
   */
  private final class Bound implements BoundProcedure {
    private final List<String> argumentNames;

    Bound(List<String> argumentNames) {
      this.argumentNames = argumentNames;
    }

    @Override
    public String name() {
      return procedure.name();
    }

    @Override
    public String description() {
      return procedure.meaning();
    }

    @Override
    public ProcedureParameter[] parameters() {
      return procedure.parameters().stream().map(this::toSpark).toArray(ProcedureParameter[]::new);
    }

    @Override
    public boolean isDeterministic() {
      return false;
    }

    @Override
    public Iterator<Scan> call(InternalRow arguments) {
      if (catalog.isProvisional()) {
        throw TransactionErrors.notInside("run " + procedure.name());
      }
      List<Row> rows = new Call(procedure, arguments, sparkCatalog, catalog).run();
      StructType type = procedure.resultType();
      return type.isEmpty()
          ? Collections.emptyIterator()
          : List.<Scan>of(new Result(type, rows)).iterator();
    }

    private ProcedureParameter toSpark(Parameter<?> parameter) {
      // Spark matches names exactly, so each parameter takes the spelling that the caller used.
      String name =
          argumentNames.stream()
              .filter(parameter.name()::equalsIgnoreCase)
              .findFirst()
              .orElse(parameter.name());
      ProcedureParameter.Builder builder =
          ProcedureParameter.in(name, parameter.type().sqlType()).comment(parameter.meaning());
      return (parameter.required() ? builder : builder.defaultValue("NULL")).build();
    }
  }

  private record Result(StructType readSchema, List<Row> values) implements LocalScan {
    @Override
    public InternalRow[] rows() {
      Function1<Object, Object> convert =
          CatalystTypeConverters.createToCatalystConverter(readSchema);
      return values.stream()
          .map(row -> (InternalRow) convert.apply(row))
          .toArray(InternalRow[]::new);
    }
  }
}
