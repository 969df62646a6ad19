package dev.tarn.foreign.delta.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableDefinition;
import dev.tarn.format.catalog.connect.Catalogs;
import dev.tarn.format.commit.Committer;
import dev.tarn.format.commit.FileChange;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.read.Vectors;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.write.TableWriter;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.Vector;
import io.delta.standalone.Snapshot;
import io.delta.standalone.data.CloseableIterator;
import io.delta.standalone.data.RowRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Delta Standalone, on which Presto's connector is built, reads a published table. */
class StandaloneReaderTest {
  private static final Schema SCHEMA = Schema.of(Field.optional(1, "bird", Primitive.STRING));

  private static final TableName NAME = TableName.of("birds", "seen");
  private static final int VERSIONS = 12;

  @ParameterizedTest
  @CsvSource({"false, 2", "true, 7"})
  void readsEveryVersionAtTheLowestProtocol(
      boolean locksOutWriters, int writerVersion, @TempDir Path warehouse) throws IOException {
    Path folder = publish(warehouse, locksOutWriters);

    io.delta.standalone.DeltaLog log = open(folder);
    assertThat(log.snapshot().getVersion()).isEqualTo(VERSIONS);
    for (int version = 1; version <= VERSIONS; version++) {
      assertThat(birds(log.getSnapshotForVersionAsOf(version))).containsExactly("wren " + version);
    }
    assertThat(commit(folder, 0))
        .content()
        .contains("\"minReaderVersion\":1,\"minWriterVersion\":" + writerVersion);
  }

  @Test
  void needsNoCommitBeforeTheLastCheckpoint(@TempDir Path warehouse) throws IOException {
    Path folder = publish(warehouse, false);
    for (int version = 0; version < 10; version++) {
      Files.delete(commit(folder, version));
    }

    assertThat(birds(open(folder).getSnapshotForVersionAsOf(10))).containsExactly("wren 10");
    assertThat(birds(open(folder).snapshot())).containsExactly("wren " + VERSIONS);
  }

  @Test
  void aSlowPublisherBringsNoErasedVersionBack(@TempDir Path warehouse) throws IOException {
    Path folder = publish(warehouse, false);
    try (Catalog catalog = catalogIn(warehouse)) {
      NextCommit slow = new NextCommit(catalog.load(NAME), 9);
      assertThat(DeltaPublisher.forgetRemovedFiles(catalog, NAME)).isEmpty();

      assertThat(slow.write()).isFalse();
      assertThat(commit(folder, 10)).doesNotExist();
      slow.writeCheckpoint();
      assertThat(folder.resolve("_delta_log")).isDirectoryNotContaining("glob:**010.*");
      assertThat(DeltaPublisher.publish(catalog, NAME)).isEqualTo(VERSIONS + 1);
    }
    assertThat(birds(open(folder).snapshot())).containsExactly("wren " + VERSIONS);
  }

  /** Each version after the first replaces the table's one row. */
  private static Path publish(Path warehouse, boolean locksOutWriters) {
    try (Catalog catalog = catalogIn(warehouse)) {
      Map<String, String> properties =
          Map.of(
              "tarn.publish-delta",
              "true",
              "tarn.delta.lock-out-writers",
              Boolean.toString(locksOutWriters));
      Table table =
          catalog.create(
              NAME,
              new TableDefinition(
                  2, SCHEMA, PartitionSpec.UNPARTITIONED, SortOrder.UNSORTED, null, properties));
      DeltaPublisher.publish(catalog, table.name());
      List<ContentFile> files = List.of();
      for (int version = 1; version <= VERSIONS; version++) {
        FileChange.Builder change = FileChange.builder(FileChange.Intent.MODIFY).remove(files);
        files = fileOf(table, "wren " + version);
        table = new Committer(catalog).commit(table, change.add(files).build()).table();
      }
      return Path.of(table.metadata().location());
    }
  }

  private static Catalog catalogIn(Path warehouse) {
    return Catalogs.open("lake", Map.of("warehouse", warehouse.toString()), Map.of());
  }

  private static io.delta.standalone.DeltaLog open(Path folder) {
    return io.delta.standalone.DeltaLog.forTable(new Configuration(), folder.toString());
  }

  private static Path commit(Path folder, int version) {
    return folder.resolve("_delta_log/%020d.json".formatted(version));
  }

  private static List<ContentFile> fileOf(Table table, String bird) {
    Vector column = Vectors.create(Primitive.STRING);
    Vectors.set(Primitive.STRING, column, 0, bird);
    try (TableWriter writer = new TableWriter(WriteTarget.of(table.metadata(), table.storage()))) {
      writer.write(new Batch(1, List.of(column)));
      return writer.finish();
    }
  }

  private static List<String> birds(Snapshot snapshot) throws IOException {
    List<String> birds = new ArrayList<>();
    try (CloseableIterator<RowRecord> rows = snapshot.open()) {
      rows.forEachRemaining(row -> birds.add(row.getString("bird")));
    }
    return birds;
  }
}
