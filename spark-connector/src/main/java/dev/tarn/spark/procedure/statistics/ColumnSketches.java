package dev.tarn.spark.procedure.statistics;

import dev.tarn.format.deletes.PuffinWriter;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.StatisticsFile;
import dev.tarn.format.read.Vectors;
import dev.tarn.format.scan.DistinctCounts;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TableScan;
import dev.tarn.format.scan.TaskReader;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import dev.tarn.format.storage.Locations;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.spark.job.Parcel;
import dev.tarn.spark.source.Splitting;
import dev.tarn.spark.source.TableHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.datasketches.common.Family;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.theta.CompactSketch;
import org.apache.datasketches.theta.SetOperation;
import org.apache.datasketches.theta.UpdateSketch;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** Counts distinct values with the Theta sketches that the Puffin spec prescribes. */
public final class ColumnSketches {
  private ColumnSketches() {}

  /**
   * Sketches the named columns, or with no names all that can be, and commits the result.
   *
   * @return the new file; empty if the table has no snapshot
   */
  public static Optional<String> compute(
      SparkSession spark, TableHandle table, List<String> names) {
    List<Field> columns = columns(table, names);
    return table
        .snapshot()
        .map(
            snapshot -> {
              StatisticsFile file =
                  write(table, snapshot, columns, sketch(spark, table, snapshot, columns));
              table.commit(attempt -> List.of(new Change.SetStatistics(file)));
              return file.path();
            });
  }

  private static List<Field> columns(TableHandle table, List<String> names) {
    Schema topLevel = table.schema();
    if (names.isEmpty()) {
      return topLevel.fields().stream().filter(field -> field.type().isOrdered()).toList();
    }
    List<Field> columns = new ArrayList<>();
    for (String name : names) {
      Field field =
          topLevel.findField(name).orElseThrow(() -> topLevel.noSuchColumn(List.of(name)));
      if (!field.type().isOrdered() || !topLevel.fields().contains(field)) {
        throw new TarnException(
            ErrorCode.INVALID_ARGUMENT,
            "Cannot count the distinct values of '%s' in %s. Name only top-level columns of simple types."
                .formatted(name, table.name()));
      }
      columns.add(field);
    }
    return columns.stream().distinct().toList();
  }

  private static List<byte[]> sketch(
      SparkSession spark, TableHandle table, Snapshot snapshot, List<Field> columns) {
    Schema projection = Schema.of(columns);
    TaskReader reader = TaskReader.of(table.storage(), table.metadata(), projection);
    List<List<ScanTask>> groups =
        Splitting.packer(table, Map.of(), 1)
            .pack(TableScan.of(table.storage(), table.metadata(), snapshot).plan().tasks());
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    return Parcel.spread(context, groups, Math.max(1, groups.size()))
        .map(tasks -> new Parcel<>(sketchRows(reader, projection, tasks)))
        .fold(
            new Parcel<>(sketchRows(reader, projection, List.of())),
            (first, second) -> new Parcel<>(union(first.value(), second.value())))
        .value();
  }

  private static List<byte[]> sketchRows(TaskReader reader, Schema columns, List<ScanTask> tasks) {
    List<UpdateSketch> sketches =
        columns.fields().stream()
            .map(field -> UpdateSketch.builder().setFamily(Family.ALPHA).build())
            .toList();
    for (ScanTask task : tasks) {
      try (BatchSource batches = reader.read(task)) {
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
          for (int column = 0; column < sketches.size(); column++) {
            update(sketches.get(column), columns.fields().get(column).type(), batch, column);
          }
        }
      }
    }
    return sketches.stream().map(sketch -> sketch.compact().toByteArray()).toList();
  }

  private static void update(UpdateSketch sketch, Type type, Batch batch, int column) {
    for (int row = 0; row < batch.rowCount(); row++) {
      Object value = Vectors.get(type, batch.columns().get(column), row);
      if (value != null) {
        sketch.update(Values.toArray(Values.toBytes(type, value)));
      }
    }
  }

  private static List<byte[]> union(List<byte[]> left, List<byte[]> right) {
    return IntStream.range(0, left.size())
        .mapToObj(
            at ->
                SetOperation.builder()
                    .buildUnion()
                    .union(open(left.get(at)), open(right.get(at)))
                    .toByteArray())
        .toList();
  }

  private static CompactSketch open(byte[] bytes) {
    return CompactSketch.heapify(Memory.wrap(bytes));
  }

  private static StatisticsFile write(
      TableHandle table, Snapshot snapshot, List<Field> columns, List<byte[]> sketches) {
    PuffinWriter puffin = new PuffinWriter();
    List<StatisticsFile.Blob> blobs = new ArrayList<>();
    for (int at = 0; at < columns.size(); at++) {
      List<Integer> ids = List.of(columns.get(at).id());
      long distinct = Math.round(open(sketches.get(at)).getEstimate());
      Map<String, String> properties = Map.of(DistinctCounts.PROPERTY, String.valueOf(distinct));
      String type = DistinctCounts.BLOB_TYPE;
      puffin.add(
          new PuffinWriter.Blob(type, ids, snapshot.id(), snapshot.sequenceNumber(), properties),
          sketches.get(at));
      blobs.add(
          new StatisticsFile.Blob(type, snapshot.id(), snapshot.sequenceNumber(), ids, properties));
    }
    long footerStart = puffin.lengthBytes();
    byte[] bytes = puffin.finish();
    String path =
        Locations.join(
            table.metadata().metadataFolder(), snapshot.id() + "-" + UUID.randomUUID() + ".stats");
    table.storage().write(path, bytes);
    return new StatisticsFile(snapshot.id(), path, bytes.length, bytes.length - footerStart, blobs);
  }
}
