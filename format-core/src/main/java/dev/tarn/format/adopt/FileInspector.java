package dev.tarn.format.adopt;

import dev.tarn.format.expression.Constant;
import dev.tarn.format.manifest.ColumnStatistics;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.read.DataFileReader;
import dev.tarn.format.read.Deletes;
import dev.tarn.format.read.FieldHistory;
import dev.tarn.format.read.FileFacts;
import dev.tarn.format.read.FileRequest;
import dev.tarn.format.read.foreign.Binding;
import dev.tarn.format.read.foreign.FileColumn;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MapType;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.write.ColumnMetrics;
import dev.tarn.format.write.TableWriter;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.parquet.read.ReadCounters;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.RepeatedVector;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Checks that a file fits a table, and fills in its manifest entry. It can run on executors. */
public record FileInspector(WriteTarget target, NameMapping mapping) implements Serializable {

  /**
   * The file with its row count and statistics. Every engine trusts a file's own field ids over its
   * names, so in place of one with another table's ids, this writes and returns copies.
   */
  public List<ContentFile> inspect(ContentFile bare) {
    AtomicBoolean foreign = new AtomicBoolean();
    ContentFile file =
        FileFacts.read(
            target.storage(),
            bare,
            target.schema(),
            root -> {
              foreign.set(ColumnNames.hasForeignIds(target.schema().asStruct(), root));
              check(foreign.get() ? root.withoutIds() : root, bare);
              return request(bare, foreign.get());
            });
    if (file.recordCount() == 0) {
      return List.of();
    }
    FileRequest request = request(file, foreign.get());
    checkRequired(request);
    return foreign.get()
        ? copy(request)
        : List.of(
            file.toBuilder().statistics(new ColumnMetrics(target).trim(file.statistics())).build());
  }

  private List<ContentFile> copy(FileRequest request) {
    ContentFile file = request.file();
    try (BatchSource batches = open(request, target.schema());
        TableWriter writer =
            new TableWriter(target.withFileNamePrefix(Copies.prefixFor(file.path())))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        writer.write(batch, file.partition());
      }
      return writer.finish();
    }
  }

  private FileRequest request(ContentFile file, boolean byName) {
    return new FileRequest(
        target.storage(), file, 0, file.sizeBytes(), mapping, byName, partitionValues(file), 0);
  }

  private static BatchSource open(FileRequest request, Schema columns) {
    return new DataFileReader(columns, new FieldHistory(List.of()), new ReadCounters())
        .open(request, Constant.TRUE, Deletes.NONE);
  }

  private Map<Integer, @Nullable Object> partitionValues(ContentFile file) {
    Map<Integer, @Nullable Object> values = new HashMap<>();
    List<PartitionField> fields = target.spec().fields();
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).isIdentity()) {
        values.put(fields.get(i).sourceId(), file.partition().get(i));
      }
    }
    return values;
  }

  private void check(FileColumn root, ContentFile file) {
    ColumnNames.check(target.schema().asStruct(), root, mapping);
    Binding.of(target.schema().fields(), root, mapping, partitionValues(file));
    if (root.children().stream().allMatch(column -> mapping.find(column.name()).isEmpty())) {
      throw AdoptErrors.unfit("it has none of the table's columns");
    }
  }

  /** Reads the columns for which the statistics leave it open whether NOT NULL holds. */
  private void checkRequired(FileRequest request) {
    ContentFile file = request.file();
    List<Field> doubtful =
        target.schema().fields().stream().filter(field -> isDoubtful(field, file)).toList();
    if (doubtful.isEmpty()) {
      return;
    }
    try (BatchSource batches = open(request, Schema.of(doubtful))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int i = 0; i < doubtful.size(); i++) {
          for (int row = 0; row < batch.rowCount(); row++) {
            checkValue(doubtful.get(i), batch.column(i), row, file);
          }
        }
      }
    }
  }

  private static boolean isDoubtful(Field field, ContentFile file) {
    Long nulls = file.statistics().getOrDefault(field.id(), ColumnStatistics.UNKNOWN).nullCount();
    // A map's key cannot be NULL in any of the formats.
    return (field.required() && (nulls == null || nulls > 0))
        || field.type().fields().stream()
            .skip(field.type() instanceof MapType ? 1 : 0)
            .anyMatch(child -> isDoubtful(child, file));
  }

  private static void checkValue(Field field, Vector vector, int row, ContentFile file) {
    List<Field> parts = field.type().fields();
    if (vector.isNull(row)) {
      if (field.required()) {
        throw AdoptErrors.unfit(
            "%s holds NULL in '%s', which is NOT NULL".formatted(file.path(), field.name()));
      }
    } else if (vector instanceof RepeatedVector runs) {
      for (int i = 0; i < parts.size(); i++) {
        for (int entry = 0; entry < runs.lengths()[row]; entry++) {
          checkValue(parts.get(i), runs.children().get(i), runs.starts()[row] + entry, file);
        }
      }
    } else if (vector instanceof StructVector struct) {
      for (int i = 0; i < parts.size(); i++) {
        checkValue(parts.get(i), struct.field(i), row, file);
      }
    }
  }
}
