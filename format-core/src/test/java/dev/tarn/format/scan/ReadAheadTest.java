package dev.tarn.format.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.expression.Constant;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.Tables;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.read.Batches;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.storage.Storage;
import dev.tarn.format.write.DataFileWriter;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.parquet.read.ReadCounters;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadAheadTest {
  @Test
  void givesEachSmallFileInTurnAndFetchesAtMostTwiceWhatWasUsed() {
    List<ScanTask> tasks =
        IntStream.range(0, 50)
            .mapToObj(i -> task("remote://b/" + i, i % 7 == 3 ? 1 << 30 : 100))
            .toList();
    AtomicInteger fetches = new AtomicInteger();
    ReadAhead ahead =
        new ReadAhead(
            tasks,
            file -> {
              fetches.incrementAndGet();
              return file.path().getBytes(UTF_8);
            });

    for (int i = 0; i < tasks.size(); i++) {
      assertThat(ahead.next().map(bytes -> new String(bytes, UTF_8)).orElse("not fetched"))
          .isEqualTo(i % 7 == 3 ? "not fetched" : tasks.get(i).file().path());
      assertThat(fetches).hasValueLessThanOrEqualTo(2 * (i + 1));
    }
    assertThat(fetches).hasValue(43);
  }

  /** Hadoop's view of a local folder stands in for a remote store. */
  @Test
  void readsRemoteFilesInOrder(@TempDir Path folder) {
    Storage storage =
        Storage.withHadoopSettings(
            Map.of("fs.viewfs.mounttable.ahead.link./t", folder.toUri().toString()));
    Schema schema = Schema.of(Field.optional(1, "n", Primitive.INT));
    TableMetadata table = Tables.unpartitioned(folder, schema);
    List<List<Object>> rows = IntStream.range(0, 9).mapToObj(List::<Object>of).toList();
    List<ScanTask> tasks = new ArrayList<>();
    for (List<Object> row : rows) {
      ContentFile file =
          DataFileWriter.writeOne(
              WriteTarget.of(table, storage),
              PartitionTuple.EMPTY,
              Batches.of(schema, List.of(row)));
      tasks.add(task(file.path().replace(folder.toString(), "viewfs://ahead/t"), file.sizeBytes()));
    }

    assertThat(
            Batches.rowsOf(
                schema, TaskReader.of(storage, table, schema).read(tasks, new ReadCounters())))
        .isEqualTo(rows);
  }

  private static ScanTask task(String path, long sizeBytes) {
    ContentFile file =
        ContentFile.builder(FileContent.DATA, path, 0, PartitionTuple.EMPTY)
            .sizeBytes(sizeBytes)
            .build();
    return new ScanTask(file, 1, 1, 0, sizeBytes, List.of(), Constant.TRUE);
  }
}
