package dev.tarn.format.commit;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableDefinition;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.Term;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TableScan;
import dev.tarn.format.scan.TaskReader;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.write.TableWriter;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.LongVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A real table with one column, {@code id}, and short ways to change and read it. */
record Accounts(Catalog catalog, TableName name) {
  static final Field ID = Field.optional(1, "id", Primitive.LONG);

  static Accounts create(
      Catalog catalog, String name, int version, Map<String, String> properties) {
    TableName tableName = TableName.of("bank", name);
    catalog.create(
        tableName,
        new TableDefinition(
            version,
            Schema.of(ID),
            PartitionSpec.UNPARTITIONED,
            SortOrder.UNSORTED,
            null,
            properties));
    return new Accounts(catalog, tableName);
  }

  static Expression idIn(long... ids) {
    return Expressions.in(Term.of(ID), Arrays.stream(ids).boxed().toList());
  }

  Table load() {
    return catalog.load(name);
  }

  @Nullable Snapshot head() {
    return load().metadata().currentSnapshot().orElse(null);
  }

  Committed commit(Operation operation) {
    return new Committer(catalog).commit(load(), operation);
  }

  List<ContentFile> write(long... ids) {
    LongVector column = new LongVector();
    column.ensureCapacity(ids.length);
    System.arraycopy(ids, 0, column.values(), 0, ids.length);
    Table table = load();
    try (TableWriter writer = new TableWriter(WriteTarget.of(table.metadata(), table.storage()))) {
      writer.write(new Batch(ids.length, List.of(column)));
      return writer.finish();
    }
  }

  FileChange.Builder inserting(long... ids) {
    return FileChange.builder(FileChange.Intent.APPEND).add(write(ids));
  }

  Snapshot insert(long... ids) {
    return commit(inserting(ids).build()).table().metadata().currentSnapshot().orElseThrow();
  }

  /** A DELETE that has done its reading, and has yet to commit. */
  FileChange.Builder deleting(long... ids) {
    Snapshot read = head();
    FileChange.Builder change =
        FileChange.builder(FileChange.Intent.MODIFY).basedOn(read).read(read, idIn(ids));
    MatchingRows matches = new MatchingRows(load());
    tasks(idIn(ids)).forEach(task -> change.deleteRows(task.file(), matches.in(task)));
    return change;
  }

  /** A compaction of the whole table that has written its file, and has yet to commit. */
  FileChange.Builder compacting() {
    return FileChange.builder(FileChange.Intent.REWRITE)
        .basedOn(head())
        .remove(tasks(Constant.TRUE).stream().map(ScanTask::file).toList())
        .add(write(ids().stream().mapToLong(Long::longValue).toArray()));
  }

  /** Deletes by value, as a streaming upsert does. */
  void deleteByEquality(long... ids) {
    ContentFile keys = write(ids).get(0);
    ContentFile deletes =
        ContentFile.builder(
                FileContent.EQUALITY_DELETES, keys.path(), keys.specId(), keys.partition())
            .recordCount(keys.recordCount())
            .sizeBytes(keys.sizeBytes())
            .equalityIds(List.of(ID.id()))
            .build();
    commit(FileChange.builder(FileChange.Intent.MODIFY).add(List.of(deletes)).build());
  }

  List<ScanTask> tasks(Expression filter) {
    Table table = load();
    return TableScan.of(table.storage(), table.metadata(), head()).where(filter).plan().tasks();
  }

  List<Long> ids() {
    return column(ID);
  }

  List<Long> column(Field field) {
    Table table = load();
    TaskReader reader = TaskReader.of(table.storage(), table.metadata(), Schema.of(field));
    List<Long> values = new ArrayList<>();
    for (ScanTask task : tasks(Constant.TRUE)) {
      try (BatchSource rows = reader.read(task)) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
          for (int row = 0; row < batch.rowCount(); row++) {
            values.add((Long) batch.column(0).boxed(row));
          }
        }
      }
    }
    return values.stream().sorted().toList();
  }

  List<ManifestFile> manifests() {
    Table table = load();
    return new Manifests(table.storage(), table.metadata())
        .list(table.metadata().currentSnapshot().orElseThrow());
  }

  List<ContentFile> deleteFiles() {
    Table table = load();
    return new Manifests(table.storage(), table.metadata())
        .liveEntries(manifests()).stream()
            .map(ManifestEntry::file)
            .filter(file -> file.content() != FileContent.DATA)
            .toList();
  }
}
