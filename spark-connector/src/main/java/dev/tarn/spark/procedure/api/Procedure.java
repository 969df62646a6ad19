package dev.tarn.spark.procedure.api;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * The one declaration of a procedure, from which both Spark's view of it and its entry in
 * docs/procedures.md are made.
 *
 * <pre>{@code
 * Procedure.named("snapshot_count", "Counts a table's snapshots.")
 *     .takes(Parameter.TABLE)
 *     .changesNothing()
 *     .returns("snapshots INT", call -> List.of(RowFactory.create(count(call.table()))));
 * }</pre>
 *
 * @param meaning a paragraph of Markdown for the reference
 * @param changesTables whether cached copies of the tables that it loads must be refreshed
 * @param resultColumns in SQL, such as {@code "name STRING, size BIGINT"}; empty for no result
 */
public record Procedure(
    String name,
    String meaning,
    List<Parameter<?>> parameters,
    boolean changesTables,
    String resultColumns,
    Function<Call, List<Row>> body) {

  public static Builder named(String name, String meaning) {
    return new Builder(name, meaning, List.of(), true);
  }

  public StructType resultType() {
    return resultColumns.isEmpty() ? new StructType() : StructType.fromDDL(resultColumns);
  }

  /** A declaration that still lacks its body. */
  public record Builder(
      String name, String meaning, List<Parameter<?>> parameters, boolean changesTables) {

    /** Sets the parameters in their positional order, the required ones first. */
    public Builder takes(Parameter<?>... inOrder) {
      return new Builder(name, meaning, List.of(inOrder), changesTables);
    }

    public Builder changesNothing() {
      return new Builder(name, meaning, parameters, false);
    }

    /** Ends with a body whose rows hold Java values: String, Instant, List, Map and so on. */
    public Procedure returns(String columns, Function<Call, List<Row>> body) {
      return new Procedure(name, meaning, parameters, changesTables, columns, body);
    }

    /** Ends with a body that has no result. */
    public Procedure does(Consumer<Call> action) {
      return returns(
          "",
          call -> {
            action.accept(call);
            return List.of();
          });
    }
  }
}
