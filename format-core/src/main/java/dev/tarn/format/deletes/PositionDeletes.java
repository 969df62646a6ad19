package dev.tarn.format.deletes;

import dev.tarn.format.deletes.DeleteCache.FileId;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.read.DataFileReader;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.storage.Storage;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.LongVector;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads position delete files and deletion vectors, each once in a JVM. */
public final class PositionDeletes {
  private record Content(Map<String, Positions> byDataFile) implements DeleteCache.Decoded {
    @Override
    public long heapBytes() {
      return byDataFile.entrySet().stream()
          .mapToLong(e -> e.getKey().length() + e.getValue().bitmap().getLongSizeInBytes())
          .sum();
    }
  }

  private PositionDeletes() {}

  /** The deleted positions of a data file, given the delete files of any kind that apply to it. */
  public static Positions load(Storage storage, String dataPath, List<ContentFile> deletes) {
    // A vector has absorbed the file's position delete files, so the spec has readers skip them.
    boolean hasVector = deletes.stream().anyMatch(ContentFile::isDeletionVector);
    Positions deleted = Positions.NONE;
    for (ContentFile file : deletes) {
      if (file.content() == FileContent.POSITION_DELETES && file.isDeletionVector() == hasVector) {
        deleted = deleted.union(read(storage, file).getOrDefault(dataPath, Positions.NONE));
      }
    }
    return deleted;
  }

  /** All that one position delete file or vector holds, by the path of the data file. */
  public static Map<String, Positions> read(Storage storage, ContentFile file) {
    return DeleteCache.get(
            FileId.of(file),
            Content.class,
            () -> file.isDeletionVector() ? readVector(storage, file) : readRows(storage, file))
        .byDataFile();
  }

  /** Spares this JVM from reading back what it has just written. */
  static void remember(ContentFile file, DeletedRows rows) {
    DeleteCache.put(FileId.of(file), new Content(Map.of(rows.dataFile().path(), rows.positions())));
  }

  private static Content readVector(Storage storage, ContentFile file) {
    String dataPath = file.referencedDataFile();
    Long offset = file.contentOffset();
    Long length = file.contentSizeBytes();
    if (dataPath == null || offset == null || length == null) {
      throw damaged(file, "its manifest does not say where the vector lies, or whose it is", null);
    }
    Positions positions;
    try {
      positions =
          DeletionVector.decode(storage.read(file.path(), file.sizeBytes(), offset, length));
    } catch (IOException e) {
      throw damaged(file, "at offset " + offset + ", " + e.getMessage(), e);
    }
    if (positions.count() != file.recordCount()) {
      String mismatch = "the vector at offset %d holds %d positions, but its manifest says %d";
      throw damaged(file, mismatch.formatted(offset, positions.count(), file.recordCount()), null);
    }
    return new Content(Map.of(dataPath, positions));
  }

  private static Content readRows(Storage storage, ContentFile file) {
    Map<String, Positions.Builder> builders = new HashMap<>();
    try (BatchSource rows = open(storage, file)) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        addRows(file, batch, builders);
      }
    }
    Map<String, Positions> byDataFile = new HashMap<>();
    builders.forEach((path, builder) -> byDataFile.put(path, builder.build()));
    return new Content(Map.copyOf(byDataFile));
  }

  private static BatchSource open(Storage storage, ContentFile file) {
    return DataFileReader.open(storage, file, MetadataColumns.POSITION_DELETE_SCHEMA);
  }

  private static void addRows(
      ContentFile file, Batch batch, Map<String, Positions.Builder> builders) {
    BytesVector paths = (BytesVector) batch.column(0);
    LongVector positions = (LongVector) batch.column(1);
    Positions.Builder current = null;
    for (int row = 0; row < batch.rowCount(); row++) {
      if (paths.isNull(row) || positions.isNull(row)) {
        throw damaged(file, "a row lacks its path or position", null);
      }
      if (positions.get(row) < 0 || positions.get(row) > Integer.MAX_VALUE) {
        throw damaged(file, "it names row " + positions.get(row), null);
      }
      if (current == null || !samePath(paths, row - 1, row)) {
        String path = new String(paths.toBytes(row), StandardCharsets.UTF_8);
        current = builders.computeIfAbsent(path, unused -> new Positions.Builder());
      }
      current.add(positions.get(row));
    }
  }

  private static boolean samePath(BytesVector paths, int first, int second) {
    int a = paths.start(first);
    int b = paths.start(second);
    int length = paths.length(first);
    return length == paths.length(second)
        && (a == b || Arrays.equals(paths.data(), a, a + length, paths.data(), b, b + length));
  }

  private static TarnException damaged(ContentFile file, String why, @Nullable Throwable cause) {
    return new TarnException(
        ErrorCode.CORRUPT_FILE,
        "Delete file %s is damaged: %s. Restore the file, or roll the table back."
            .formatted(file.path(), why),
        cause);
  }
}
