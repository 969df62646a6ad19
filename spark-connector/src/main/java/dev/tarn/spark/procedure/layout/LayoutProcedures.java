package dev.tarn.spark.procedure.layout;

import static dev.tarn.spark.procedure.api.ArgumentType.STRING;
import static dev.tarn.spark.procedure.api.ArgumentType.STRING_ARRAY;
import static dev.tarn.spark.procedure.api.Parameter.TABLE;

import dev.tarn.format.evolution.PropertyUpdate;
import dev.tarn.format.evolution.SchemaUpdate;
import dev.tarn.format.evolution.SortOrders;
import dev.tarn.format.evolution.SpecUpdate;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.NamedTerm;
import dev.tarn.format.partition.TermParser;
import dev.tarn.format.settings.WriteProperties;
import dev.tarn.spark.procedure.api.Call;
import dev.tarn.spark.procedure.api.Parameter;
import dev.tarn.spark.procedure.api.Procedure;
import dev.tarn.spark.procedure.api.SqlNames;
import dev.tarn.spark.table.DdlErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Changes a table's partitioning, write order and identifier fields. No file is rewritten. */
public final class LayoutProcedures {
  private static final Parameter<String> TRANSFORM =
      Parameter.required("transform", STRING, "A column, or a transform of one such as `day(ts)`.");
  private static final Parameter<String> FIELD =
      Parameter.required("field", STRING, "The partition field's name, or its transform.");
  private static final Parameter<String> NAME =
      Parameter.optional(
          "name", STRING, "The new field's name, if not one made from the transform.");
  private static final Parameter<String> SORT_ORDER =
      Parameter.optional(
          "sort_order", STRING, "As after `ORDER BY`. Without it, files are unsorted.");
  private static final Parameter<String> DISTRIBUTION_MODE =
      Parameter.optional("distribution_mode", STRING, "A new `write.distribution-mode`.");
  private static final Parameter<List<String>> COLUMNS =
      Parameter.required("columns", STRING_ARRAY, "The columns' names.");

  public static final List<Procedure> ALL =
      List.of(
          Procedure.named(
                  "add_partition_field",
                  "Partitions new files by one more field. `ALTER TABLE ... ADD PARTITION FIELD`"
                      + " calls it.")
              .takes(TABLE, TRANSFORM, NAME)
              .does(call -> alter(call, base -> add(call, new SpecUpdate(base)))),
          Procedure.named(
                  "drop_partition_field",
                  "Stops partitioning new files by a field. `ALTER TABLE ... DROP PARTITION FIELD`"
                      + " calls it.")
              .takes(TABLE, FIELD)
              .does(call -> alter(call, base -> drop(call, base).changes())),
          Procedure.named(
                  "replace_partition_field",
                  "Drops a partition field and adds another. `ALTER TABLE ... REPLACE PARTITION"
                      + " FIELD` calls it.")
              .takes(TABLE, FIELD, TRANSFORM, NAME)
              .does(call -> alter(call, base -> add(call, drop(call, base)))),
          Procedure.named(
                  "set_write_order",
                  "Sets the order of rows in new files. `ALTER TABLE ... WRITE ORDERED BY` calls"
                      + " it.")
              .takes(TABLE, SORT_ORDER, DISTRIBUTION_MODE)
              .does(call -> alter(call, base -> writeOrder(call, base))),
          Procedure.named(
                  "set_identifier_fields",
                  "Names the columns that identify a row. `ALTER TABLE ... SET IDENTIFIER FIELDS`"
                      + " calls it.")
              .takes(TABLE, COLUMNS)
              .does(call -> alter(call, base -> identifiedBy(base, fieldIds(call, base)))),
          Procedure.named(
                  "drop_identifier_fields",
                  "Takes columns out of the identifier fields. `ALTER TABLE ... DROP IDENTIFIER"
                      + " FIELDS` calls it.")
              .takes(TABLE, COLUMNS)
              .does(
                  call ->
                      alter(call, base -> identifiedBy(base, remainingIdentifiers(call, base)))));

  private LayoutProcedures() {}

  private static void alter(Call call, Function<TableMetadata, List<Change>> changes) {
    DdlErrors.naming(
        "alter", call.table().name(), () -> call.commit(attempt -> changes.apply(attempt.base())));
  }

  private static List<Change> add(Call call, SpecUpdate update) {
    return update
        .add(TermParser.parseTerm(call.get(TRANSFORM)), call.find(NAME).orElse(null))
        .changes();
  }

  private static SpecUpdate drop(Call call, TableMetadata base) {
    return new SpecUpdate(base).drop(TermParser.parseTerm(call.get(FIELD)));
  }

  private static List<Change> writeOrder(Call call, TableMetadata base) {
    List<NamedTerm.Sorted> keys =
        call.find(SORT_ORDER).map(TermParser::parseSortOrder).orElse(List.of());
    List<Change> changes =
        new ArrayList<>(
            SortOrders.changesTo(base, SortOrders.initial(base.schema(), keys).fields()));
    call.find(DISTRIBUTION_MODE)
        .ifPresent(
            mode ->
                changes.addAll(
                    PropertyUpdate.setting(
                        base, Map.of(WriteProperties.DISTRIBUTION_MODE.name(), mode))));
    return changes;
  }

  private static List<Change> identifiedBy(TableMetadata base, List<Integer> fieldIds) {
    SchemaUpdate update = new SchemaUpdate(base);
    update.setIdentifierFields(fieldIds);
    return update.changes();
  }

  private static List<Integer> fieldIds(Call call, TableMetadata base) {
    SchemaUpdate columns = new SchemaUpdate(base);
    return call.get(COLUMNS).stream()
        .map(name -> columns.field(SqlNames.parse(name)).id())
        .distinct()
        .toList();
  }

  private static List<Integer> remainingIdentifiers(Call call, TableMetadata base) {
    List<Integer> remaining = new ArrayList<>(base.schema().identifierFieldIds());
    for (Integer id : fieldIds(call, base)) {
      if (!remaining.remove(id)) {
        throw call.invalid("'%s' is not an identifier field.".formatted(base.schema().nameOf(id)));
      }
    }
    return remaining;
  }
}
