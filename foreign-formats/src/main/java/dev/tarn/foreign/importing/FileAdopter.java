package dev.tarn.foreign.importing;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.read.FileFacts;
import dev.tarn.format.read.FileRequest;
import dev.tarn.format.read.foreign.FileColumn;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TaskReader;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.write.ColumnMetrics;
import dev.tarn.format.write.TableWriter;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one file into a table, on an executor. Adopting reads only its footer, whose statistics are
 * exact where a log's or a catalog's may not be.
 *
 * @param reader reads the source's columns, which have the table's ids, by the table's mapping
 */
public record FileAdopter(TaskReader reader, WriteTarget target) implements Serializable {
  public static FileAdopter of(Table table, Schema sourceSchema) {
    return new FileAdopter(
        TaskReader.of(table.storage(), table.metadata(), sourceSchema),
        WriteTarget.of(table.metadata(), table.storage()));
  }

  public Adoption adopt(ForeignFile file) {
    Schema schema = reader.projection();
    AtomicReference<FileColumn> columns = new AtomicReference<>();
    ContentFile described =
        FileFacts.read(
            reader.storage(),
            file.data(),
            schema,
            root -> {
              columns.set(root);
              TaskReader source = readerBy(file.namesIn(root));
              return new FileRequest(
                  source.storage(),
                  file.data(),
                  0,
                  file.data().sizeBytes(),
                  source.mapping(),
                  source.ignoresFileIds(),
                  Map.of(),
                  0);
            });
    if (described.recordCount() == file.deleted().count()) {
      return new Adoption(List.of(), Positions.NONE, false);
    }
    FileColumn root = Objects.requireNonNull(columns.get());
    NameMapping byName = file.namesIn(root);
    if (file.mustCopy() || !ColumnMatch.readsAlike(schema, root, byName, reader.mapping())) {
      return new Adoption(copy(readerBy(byName), described, file), Positions.NONE, true);
    }
    ContentFile adopted =
        described.toBuilder()
            .statistics(new ColumnMetrics(target).trim(described.statistics()))
            .build();
    return new Adoption(List.of(adopted), file.deleted(), false);
  }

  private TaskReader readerBy(@Nullable NameMapping byName) {
    return new TaskReader(
        reader.storage(),
        reader.projection(),
        reader.history(),
        reader.specs(),
        byName == null ? NameMapping.EMPTY : byName,
        byName != null);
  }

  private List<ContentFile> copy(TaskReader source, ContentFile data, ForeignFile file) {
    ScanTask task = new ScanTask(data, 0, 0, 0, data.sizeBytes(), List.of(), Constant.TRUE);
    Positions.Builder all = new Positions.Builder();
    LongStream.range(0, data.recordCount()).forEach(all::add);
    Positions live = all.build().without(file.deleted());
    try (BatchSource batches = source.read(task, live);
        TableWriter writer = new TableWriter(target.withFileNamePrefix(file.copyPrefix()))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        writer.write(batch, data.partition());
      }
      return writer.finish();
    }
  }
}
