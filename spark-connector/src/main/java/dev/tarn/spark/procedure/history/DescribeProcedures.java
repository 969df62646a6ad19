package dev.tarn.spark.procedure.history;

import static dev.tarn.spark.procedure.api.ArgumentType.INT;
import static dev.tarn.spark.procedure.api.Parameter.TABLE;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.scan.TableScan;
import dev.tarn.spark.convert.SparkTransforms;
import dev.tarn.spark.procedure.api.Call;
import dev.tarn.spark.procedure.api.Parameter;
import dev.tarn.spark.procedure.api.Procedure;
import dev.tarn.spark.source.StatementSummary;
import dev.tarn.spark.source.TableHandle;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.connector.expressions.Expression;

/** A table's history and its state, each in one statement. */
public final class DescribeProcedures {
  private static final Parameter<Integer> LIMIT =
      Parameter.optional("limit", INT, "How many of the newest to list.");

  public static final List<Procedure> ALL =
      List.of(
          Procedure.named(
                  "describe_history",
                  """
                  Lists a table's snapshots, newest first. `version` is the sequence number. \
                  `DESCRIBE HISTORY` calls it.\
                  """)
              .takes(TABLE, LIMIT)
              .changesNothing()
              .returns(
                  """
                  version BIGINT, snapshot_id BIGINT, timestamp TIMESTAMP, operation STRING, \
                  statement STRING, refs ARRAY<STRING>, is_current_ancestor BOOLEAN, \
                  parent_id BIGINT, summary MAP<STRING, STRING>\
                  """,
                  DescribeProcedures::history),
          Procedure.named(
                  "describe_detail", "Describes a table in one row. `DESCRIBE DETAIL` calls it.")
              .takes(TABLE)
              .changesNothing()
              .returns(
                  """
                  format STRING, id STRING, name STRING, location STRING, format_version INT, \
                  last_modified TIMESTAMP, snapshot_id BIGINT, partitioning ARRAY<STRING>, \
                  sort_order ARRAY<STRING>, num_files BIGINT, num_delete_files BIGINT, \
                  size_in_bytes BIGINT, properties MAP<STRING, STRING>\
                  """,
                  call -> List.of(detail(call.table()))));

  private DescribeProcedures() {}

  private static List<Row> history(Call call) {
    TableMetadata table = call.table().metadata();
    Set<Long> current =
        call.table().snapshot().stream()
            .flatMap(head -> table.ancestors(head.id()))
            .map(Snapshot::id)
            .collect(toSet());
    Map<Long, List<String>> refs =
        new TreeMap<>(table.refs())
            .entrySet().stream()
                .collect(
                    groupingBy(
                        ref -> ref.getValue().snapshotId(), mapping(Map.Entry::getKey, toList())));
    List<Snapshot> newestFirst = new ArrayList<>(table.snapshots());
    Collections.reverse(newestFirst);
    return newestFirst.stream()
        .limit(call.findPositive(LIMIT).orElse(Integer.MAX_VALUE))
        .map(
            snapshot ->
                RowFactory.create(
                    snapshot.sequenceNumber(),
                    snapshot.id(),
                    Instant.ofEpochMilli(snapshot.timestampMillis()),
                    snapshot.operation(),
                    snapshot.summary().get(StatementSummary.STATEMENT),
                    refs.getOrDefault(snapshot.id(), List.of()),
                    current.contains(snapshot.id()),
                    snapshot.parentId(),
                    snapshot.summary()))
        .toList();
  }

  private static Row detail(TableHandle handle) {
    TableMetadata table = handle.metadata();
    Snapshot snapshot = handle.snapshot().orElse(null);
    List<ManifestFile> manifests =
        snapshot == null ? List.of() : new Manifests(handle.storage(), table).list(snapshot);
    return RowFactory.create(
        "iceberg",
        table.uuid(),
        handle.sqlName(),
        table.location(),
        table.formatVersion(),
        Instant.ofEpochMilli(table.lastUpdatedMillis()),
        snapshot == null ? null : snapshot.id(),
        Arrays.stream(SparkTransforms.toSpark(table.spec(), table.schema()))
            .map(Expression::describe)
            .toList(),
        table.sortOrder().fields().stream()
            .map(key -> SparkTransforms.toSpark(key, table.schema()).describe())
            .toList(),
        fileCount(manifests, ManifestFile.Content.DATA),
        fileCount(manifests, ManifestFile.Content.DELETES),
        TableScan.of(handle.storage(), table, snapshot).plan().sizeBytes(),
        new TreeMap<>(table.properties()));
  }

  private static long fileCount(List<ManifestFile> manifests, ManifestFile.Content content) {
    return manifests.stream()
        .filter(manifest -> manifest.content() == content)
        .mapToLong(ManifestFile::liveFiles)
        .sum();
  }
}
