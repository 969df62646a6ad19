package dev.tarn.spark.changes;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.changes.ChangeReader;
import dev.tarn.format.changes.ChangeTask;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TaskPacker;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Schema;
import dev.tarn.spark.source.TableHandle;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;

/**
 * What Spark asked of a read that goes commit by commit.
 *
 * @param filter what Spark left to the reader to apply
 */
public record ChangeRequest(
    TableHandle handle,
    Map<String, String> options,
    Schema projection,
    StructType readSchema,
    Expression filter,
    TaskPacker packer) {
  private static final int MAX_SMALL_TASKS_PER_CORE = 4;

  InputPartition[] partitions(List<ChangeTask> tasks) {
    // Within one side of one commit, a path tells tasks apart.
    Map<List<Object>, Map<String, ChangeTask>> bySide = new LinkedHashMap<>();
    for (ChangeTask task : tasks) {
      bySide
          .computeIfAbsent(List.of(task.snapshotId(), task.type()), side -> new LinkedHashMap<>())
          .put(task.live().file().path(), task);
    }
    List<List<ChangeTask>> groups = new ArrayList<>();
    bySide.values().forEach(side -> groups.addAll(pack(side)));
    double bytes = tasks.stream().mapToLong(task -> task.live().length()).sum();
    int wanted =
        Math.max(
            MAX_SMALL_TASKS_PER_CORE * packer.cores(),
            (int) Math.ceil(bytes * packer.readFraction() / packer.maxBytes()));
    return joinNeighbours(groups, Math.min(wanted, groups.size()));
  }

  private List<List<ChangeTask>> pack(Map<String, ChangeTask> byPath) {
    List<ScanTask> files =
        byPath.values().stream()
            .map(ChangeTask::live)
            .map(file -> file.withResidual(Expressions.and(file.residual(), filter)))
            .toList();
    return packer.pack(files).stream()
        .map(
            parts ->
                parts.stream()
                    .map(part -> requireNonNull(byPath.get(part.file().path())).reading(part))
                    .toList())
        .toList();
  }

  /** Many small commits would otherwise cost a Spark task each. */
  private static InputPartition[] joinNeighbours(List<List<ChangeTask>> groups, int count) {
    InputPartition[] partitions = new InputPartition[count];
    for (int at = 0; at < count; at++) {
      int from = (int) ((long) groups.size() * at / count);
      int to = (int) ((long) groups.size() * (at + 1) / count);
      partitions[at] =
          new ChangeReaderFactory.Partition(
              groups.subList(from, to).stream().flatMap(List::stream).toList());
    }
    return partitions;
  }

  PartitionReaderFactory readerFactory(TableHandle table) {
    return new ChangeReaderFactory(
        ChangeReader.of(table.storage(), table.metadata(), projection), readSchema);
  }

  /** A running stream keeps the columns it began with, which must still hold the new rows. */
  void checkColumnsStillFit(TableHandle latest) {
    for (Field field : projection.allFields()) {
      Field now = latest.schema().findField(field.id()).orElse(null);
      boolean fits =
          now != null
              && (field.type().isNested() || now.type().equals(field.type()))
              && (now.required() || !field.required());
      if (!fits && !isInMetadataColumn(field)) {
        throw new TarnException(
            ErrorCode.SCHEMA_MISMATCH,
            ("Column %s of %s was dropped or changed while a stream read it. Start the stream"
                    + " again; it goes on from its checkpoint.")
                .formatted(projection.nameOf(field.id()), latest.name()));
      }
    }
  }

  private boolean isInMetadataColumn(Field field) {
    return MetadataColumns.isReserved(projection.path(field.id()).get(0).id());
  }
}
