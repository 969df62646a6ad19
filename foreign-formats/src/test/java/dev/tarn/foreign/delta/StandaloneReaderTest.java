package dev.tarn.foreign.delta;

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

/** Delta Standalone, on which Presto's connector is built, reads a published table. */
class StandaloneReaderTest {
  private static final Schema SCHEMA = Schema.of(Field.optional(1, "bird", Primitive.STRING));

  @Test
  void readsEveryVersionAtTheLowestProtocol(@TempDir Path warehouse) throws IOException {
    try (Catalog catalog =
        Catalogs.open("lake", Map.of("warehouse", warehouse.toString()), Map.of())) {
      Table table =
          catalog.create(
              TableName.of("birds", "seen"),
              new TableDefinition(
                  2,
                  SCHEMA,
                  PartitionSpec.UNPARTITIONED,
                  SortOrder.UNSORTED,
                  null,
                  Map.of("tarn.publish-delta", "true")));
      Committer committer = new Committer(catalog);
      List<ContentFile> first = fileOf(table, "dipper");
      committer.commit(table, FileChange.builder(FileChange.Intent.APPEND).add(first).build());
      committer.commit(
          table,
          FileChange.builder(FileChange.Intent.MODIFY)
              .remove(first)
              .add(fileOf(table, "wren"))
              .build());

      String folder = table.metadata().location();
      io.delta.standalone.DeltaLog log =
          io.delta.standalone.DeltaLog.forTable(new Configuration(), folder);
      long last = log.snapshot().getVersion();
      assertThat(birds(log.snapshot())).containsExactly("wren");
      assertThat(birds(log.getSnapshotForVersionAsOf(last - 1))).containsExactly("dipper");
      assertThat(Files.readString(Path.of(folder, "_delta_log", "0".repeat(20) + ".json")))
          .contains("{\"minReaderVersion\":1,\"minWriterVersion\":2}");
    }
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
