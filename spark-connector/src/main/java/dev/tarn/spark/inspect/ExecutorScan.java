package dev.tarn.spark.inspect;

import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.metadata.MetadataJson;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.storage.Storage;
import dev.tarn.spark.source.TableHandle;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;

/** Reads a large {@link EntryTable} on the executors, a few manifests in each task. */
record ExecutorScan(
    EntryTable kind,
    TableHandle table,
    List<ListedManifest> manifests,
    long rowCount,
    StructType readSchema,
    String description)
    implements Scan, Batch, SupportsReportStatistics {
  private static final long TASK_BYTES = 4 << 20;
  private static final long OPEN_COST_BYTES = 128 << 10;

  /** Paths are far longer than Spark's guess for a string. */
  private static final long PATH_BYTES = 200;

  /** An executor finds the manifest in the snapshot's list, with what its entries inherit. */
  private record Address(Snapshot snapshot, String path) implements Serializable {}

  private record Task(List<Address> manifests) implements InputPartition {}

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public Statistics estimateStatistics() {
    return new Statistics() {
      @Override
      public OptionalLong sizeInBytes() {
        return OptionalLong.of(rowCount * (readSchema.defaultSize() + PATH_BYTES));
      }

      @Override
      public OptionalLong numRows() {
        return OptionalLong.of(rowCount);
      }
    };
  }

  @Override
  public InputPartition[] planInputPartitions() {
    List<Task> tasks = new ArrayList<>();
    long bytes = TASK_BYTES;
    for (ListedManifest listed : manifests) {
      if (bytes >= TASK_BYTES) {
        tasks.add(new Task(new ArrayList<>()));
        bytes = 0;
      }
      ManifestFile manifest = listed.manifest();
      tasks.get(tasks.size() - 1).manifests.add(new Address(listed.snapshot(), manifest.path()));
      bytes += manifest.lengthBytes() + OPEN_COST_BYTES;
    }
    return tasks.toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    byte[] json = MetadataJson.toBytes(table.metadata().layoutOnly());
    return new Readers(kind, table.storage(), new String(json, StandardCharsets.UTF_8), readSchema);
  }

  private record Readers(EntryTable kind, Storage storage, String metadataJson, StructType schema)
      implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition task) {
      TableMetadata table =
          MetadataJson.read(metadataJson.getBytes(StandardCharsets.UTF_8), "a task's metadata");
      Manifests lists = new Manifests(storage, table);
      Function<ManifestFile, Stream<InternalRow>> reader = kind.reader(storage, table, schema);
      Iterator<ManifestFile> manifests =
          ((Task) task)
              .manifests.stream()
                  .flatMap(
                      address ->
                          lists.list(address.snapshot).stream()
                              .filter(manifest -> manifest.path().equals(address.path))
                              .limit(1))
                  .iterator();
      return new Rows(manifests, reader);
    }
  }

  /**
   * Goes a manifest at a time, since the iterator of a flattened stream would hold all its rows.
   */
  private static final class Rows implements PartitionReader<InternalRow> {
    private final Iterator<ManifestFile> manifests;
    private final Function<ManifestFile, Stream<InternalRow>> reader;
    private Iterator<InternalRow> rows = Collections.emptyIterator();
    private InternalRow current = InternalRow.empty();

    Rows(Iterator<ManifestFile> manifests, Function<ManifestFile, Stream<InternalRow>> reader) {
      this.manifests = manifests;
      this.reader = reader;
    }

    @Override
    public boolean next() {
      while (!rows.hasNext()) {
        if (!manifests.hasNext()) {
          return false;
        }
        rows = reader.apply(manifests.next()).iterator();
      }
      current = rows.next();
      return true;
    }

    @Override
    public InternalRow get() {
      return current;
    }

    @Override
    public void close() {}
  }
}
