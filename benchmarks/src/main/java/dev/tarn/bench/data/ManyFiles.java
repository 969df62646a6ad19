package dev.tarn.bench.data;

import static org.apache.iceberg.types.Types.NestedField.optional;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * A table to plan queries on, written by Iceberg. Only its metadata exists. It has 1,000
 * partitions, and file {@code n} holds the ids from {@code n * ROWS_PER_FILE} on.
 */
public final class ManyFiles {
  public static final int PARTITIONS = 1000;
  public static final long ROWS_PER_FILE = 100_000;

  private static final int MANIFESTS = 100;
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.LongType.get()),
          optional(2, "shard", Types.IntegerType.get()),
          optional(3, "at", Types.TimestampType.withZone()),
          optional(4, "amount", Types.DoubleType.get()),
          optional(5, "customer", Types.StringType.get()));
  private static final PartitionSpec SPEC =
      PartitionSpec.builderFor(SCHEMA).identity("shard").build();

  private ManyFiles() {}

  public static void createIfMissing(Path folder, long files) {
    HadoopTables tables = new HadoopTables();
    Table table =
        tables.exists(folder.toString())
            ? tables.load(folder.toString())
            : tables.create(SCHEMA, SPEC, Map.of("format-version", "2"), folder.toString());
    if (table.currentSnapshot() != null) {
      return;
    }
    AppendFiles append = table.newFastAppend();
    for (int manifest = 0; manifest < MANIFESTS; manifest++) {
      String path = folder.resolve("metadata/files-" + manifest + ".avro").toString();
      table.io().deleteFile(path);
      ManifestWriter<DataFile> writer =
          ManifestFiles.write(2, SPEC, table.io().newOutputFile(path), null);
      try (writer) {
        long end = files * (manifest + 1) / MANIFESTS;
        for (long number = files * manifest / MANIFESTS; number < end; number++) {
          writer.add(file(folder, number, files));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      append.appendManifest(writer.toManifestFile());
    }
    append.commit();
  }

  /** Where the file with this number is, in a table of so many files. */
  public static Path path(Path folder, long number, long files) {
    return folder.resolve("data/shard=" + shard(number, files) + "/file-" + number + ".parquet");
  }

  private static int shard(long number, long files) {
    return (int) (number * PARTITIONS / files);
  }

  private static DataFile file(Path folder, long number, long files) {
    int shard = shard(number, files);
    long firstId = number * ROWS_PER_FILE;
    long micros = 1_700_000_000_000_000L + number * 1_000_000;
    long noise = Long.hashCode(number * 0x9E3779B97F4A7C15L) & 0xFFFFF;
    Map<Integer, Long> rows = forEachColumn(ROWS_PER_FILE);
    Metrics metrics =
        new Metrics(
            ROWS_PER_FILE,
            forEachColumn(200_000 + noise),
            rows,
            forEachColumn(0),
            Map.of(4, 0L),
            bounds(firstId, shard, micros, noise / 1e3, "customer-" + noise),
            bounds(firstId + ROWS_PER_FILE - 1, shard, micros + 999_999, 1e4 + noise, "z" + noise));
    return DataFiles.builder(SPEC)
        .withPath(path(folder, number, files).toString())
        .withPartitionPath("shard=" + shard)
        .withFileSizeInBytes(5 * (200_000 + noise))
        .withMetrics(metrics)
        .build();
  }

  private static Map<Integer, Long> forEachColumn(long value) {
    return Map.of(1, value, 2, value, 3, value, 4, value, 5, value);
  }

  private static Map<Integer, ByteBuffer> bounds(Object... values) {
    Map<Integer, ByteBuffer> bounds = new HashMap<>();
    for (int id = 1; id <= values.length; id++) {
      bounds.put(id, Conversions.toByteBuffer(SCHEMA.findType(id), values[id - 1]));
    }
    return bounds;
  }
}
