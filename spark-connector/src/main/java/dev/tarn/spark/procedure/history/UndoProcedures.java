package dev.tarn.spark.procedure.history;

import static dev.tarn.spark.procedure.api.ArgumentType.STRING;
import static dev.tarn.spark.procedure.api.ArgumentType.TIMESTAMP;
import static dev.tarn.spark.procedure.api.Parameter.DRY_RUN;
import static dev.tarn.spark.procedure.api.Parameter.TABLE;

import dev.tarn.format.catalog.DroppedTable;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.maintenance.cleanup.Purge;
import dev.tarn.format.maintenance.history.Restore;
import dev.tarn.format.metadata.AsOf;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.spark.procedure.api.Call;
import dev.tarn.spark.procedure.api.Parameter;
import dev.tarn.spark.procedure.api.Procedure;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.source.WriteOptions;
import dev.tarn.spark.table.Constraints;
import dev.tarn.spark.table.TableLoader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** Undoes changes and drops, and ends the time in which a drop can be undone. */
public final class UndoProcedures {
  private static final Parameter<String> VERSION =
      Parameter.optional(
          "version",
          STRING,
          "A snapshot id, a branch or tag, or a `version` of `DESCRIBE HISTORY`.");
  private static final Parameter<Instant> MOMENT =
      Parameter.optional(
          "timestamp", TIMESTAMP, "The moment to go back to, in place of `version`.");
  private static final Parameter<Instant> OLDER_THAN =
      Parameter.required("older_than", TIMESTAMP, "Tables dropped from this moment on stay.");

  public static final List<Procedure> ALL =
      List.of(
          Procedure.named(
                  "restore_table",
                  "Brings back earlier rows and columns as a new commit. `RESTORE TABLE` calls it.")
              .takes(TABLE, VERSION, MOMENT)
              .returns(SnapshotProcedures.MOVED, UndoProcedures::restore),
          Procedure.named(
                  "undrop_table",
                  "Brings back the table last dropped under a name. `UNDROP TABLE` calls it.")
              .takes(TABLE)
              .does(UndoProcedures::undrop),
          Procedure.named(
                  "purge_dropped_tables",
                  "Deletes the files of dropped tables, which then cannot be brought back.")
              .takes(OLDER_THAN, DRY_RUN)
              .returns(
                  "table STRING, dropped_at TIMESTAMP, deleted_files BIGINT",
                  UndoProcedures::purge));

  private UndoProcedures() {}

  private static List<Row> restore(Call call) {
    if (!call.spark().conf().get(WriteOptions.WAP_ID.name(), "").isBlank()) {
      throw call.invalid(
          "a restore cannot be staged. RESET spark.wap.id, or audit it with spark.wap.branch.");
    }
    String branch = call.table().writing(Map.of()).branch();
    return SnapshotProcedures.move(call, branch, checked(new Restore(restoreTarget(call), branch)));
  }

  private static Operation checked(Restore restore) {
    return attempt -> {
      TableMetadata table = attempt.base();
      Constraints.checkStillApply(table, table.schemaOf(restore.snapshotIn(attempt.table())));
      return restore.changesFrom(attempt);
    };
  }

  private static AsOf restoreTarget(Call call) {
    Optional<String> version = call.find(VERSION);
    if (version.isPresent() == call.find(MOMENT).isPresent()) {
      throw call.invalid("give either version or timestamp.");
    }
    if (version.isEmpty()) {
      Instant moment = call.get(MOMENT);
      if (moment.isAfter(Instant.now())) {
        throw call.invalid("%s is in the future. Check its time zone.".formatted(moment));
      }
      return new AsOf.Time(moment);
    }
    TableMetadata table = call.table().metadata();
    TableHandle whole = call.load(call.table().name());
    return version
        .filter(text -> text.matches("\\d{1,9}") && !table.refs().containsKey(text))
        .map(Long::parseLong)
        .filter(number -> table.snapshot(number).isEmpty())
        .<AsOf>map(AsOf.Sequence::new)
        .orElseGet(
            () -> Objects.requireNonNull(TableLoader.atVersion(whole, version.get()).asOf()));
  }

  private static void undrop(Call call) {
    TableName name = call.tableName();
    List<DroppedTable> dropped = call.catalog().listDropped();
    // An exact match wins. Some catalogs ignore letter case, and list a name in their own.
    DroppedTable last =
        Stream.concat(
                dropped.stream().filter(table -> table.name().equalsIgnoreCase(name)),
                dropped.stream().filter(table -> table.name().equals(name)))
            .reduce((earlier, later) -> later)
            .orElseThrow(
                () ->
                    new TarnException(
                        ErrorCode.TABLE_NOT_FOUND,
                        """
                        Cannot undrop %s: no table of that name was dropped, or it has been purged. \
                        purge_dropped_tables(current_timestamp(), dry_run => true) lists those left.\
                        """
                            .formatted(name)));
    call.catalog().undrop(last);
  }

  private static List<Row> purge(Call call) {
    Instant olderThan = call.get(OLDER_THAN);
    if (olderThan.isAfter(Instant.now())) {
      throw call.invalid("%s is in the future. Check its time zone.".formatted(olderThan));
    }
    List<Row> rows = new ArrayList<>();
    for (DroppedTable dropped : call.catalog().listDropped()) {
      Instant droppedAt = Instant.ofEpochMilli(dropped.droppedAtMillis());
      if (droppedAt.isBefore(olderThan)) {
        long files = Purge.dropped(call.catalog(), dropped, call.get(DRY_RUN));
        rows.add(RowFactory.create(dropped.name().toString(), droppedAt, files));
      }
    }
    return rows;
  }
}
